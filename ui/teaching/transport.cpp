#include "core/base/error.h"
#include "ui/document/document.h"
#include "ui/teaching/panels.h"
#include "ui/teaching/player.h"
#include "ui/theme/look.h"
#include "ui/theme/widgets.h"
#include "ui/window/shell.h"

#include <QAction>
#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>
#include <QSlider>

namespace espalier {
namespace {

// The slider's range until the number of moments is known.
constexpr int UnknownRange = 1000;

QString speedText(double speed) {
    return QString::number(speed) + u'×';
}

class Transport : public QWidget {
public:
    Transport(Shell& shell, const QString& name, bool twoRows)
        : shell_(shell), player_(Player::of(shell)), speed_(makeButton({}, name + "Speed", "link")) {
        auto* buttons = new QHBoxLayout;
        buttons->setSpacing(1);
        const auto add = [&](const QString& command, const char* icon) {
            const QAction* action = shell.command("playback" + command);
            QPushButton* button = makeButton({}, name + command, "link");
            button->setIcon(themedIcon(icon, &Theme::accent));
            button->setAccessibleName(action->iconText());
            button->setToolTip(plainTip(action->iconText() + " (" + action->shortcut().toString() + ')'));
            button->setAutoRepeat(command != u"Play");
            connect(button, &QPushButton::clicked, action, &QAction::trigger);
            buttons->addWidget(button);
            return button;
        };
        add("LeapBack", "skip-start-fill");
        add("Back", "chevron-left");
        play_ = add("Play", "play-fill");
        add("Forward", "chevron-right");
        add("Leap", "skip-end-fill");
        auto* speeds = new QMenu(this);
        for (const double speed : {0.5, 1.0, 2.0, 4.0, 16.0})
            speeds->addAction(speedText(speed), this, [this, speed] { player_.setSpeed(speed); });
        speed_->setAccessibleName(tr("Speed"));
        speed_->setToolTip(tr("Speed"));
        connect(speed_, &QPushButton::clicked, this,
                [this, speeds] { speeds->popup(speed_->mapToGlobal(speed_->rect().bottomLeft())); });
        buttons->addStretch();
        buttons->addWidget(speed_);

        setNames(slider_, name + "Slider", tr("The tree’s construction"));
        slider_->setFocusPolicy(Qt::TabFocus);
        connect(slider_, &QSlider::valueChanged, this, [this](int value) {
            const double share = double(value) / slider_->maximum();
            player_.setPlaying(false);
            player_.go(Player::Mode::Playback,
                       [share](const Replay& replay) { return qRound(share * (replay.size() - 1)); });
        });
        auto* all = new QBoxLayout(twoRows ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight, this);
        all->setContentsMargins(8, 0, 10, 0);
        all->addLayout(buttons);
        all->addWidget(slider_, 1);
        connect(&player_, &Player::moved, this, &Transport::mirror);
        connect(&shell.document(), &Document::changed, this, [this](Changes what) {
            if (what & (Change::Tree | Change::Data))
                mirror();
        });
    }

private:
    void mirror() {
        const Document& document = shell_.document();
        setEnabled(document.study() && player_.mode() != Player::Mode::Exercise);
        play_->setIcon(themedIcon(player_.isPlaying() ? "pause-fill" : "play-fill", &Theme::accent));
        speed_->setText(speedText(player_.speed()));
        const QSignalBlocker quiet(slider_);
        if (const auto replay = player_.replay()) {
            slider_->setRange(0, replay->size() - 1);
            slider_->setValue(player_.moment());
        } else if (player_.mode() == Player::Mode::Off) {
            slider_->setRange(0, UnknownRange);
            slider_->setValue(document.isOpen() && document.work().grown.root()->isOpen() ? 0 : UnknownRange);
        }
    }

    Shell& shell_;
    Player& player_;
    QPushButton* play_;
    QPushButton* speed_;
    QSlider* slider_ = new QSlider(Qt::Horizontal);
};

} // namespace

QWidget* makeTransport(Shell& shell, const QString& name, bool twoRows) {
    return new Transport(shell, name, twoRows);
}

} // namespace espalier
