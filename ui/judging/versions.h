#pragma once

#include <QString>

// Named versions: states that are kept with the project.
namespace espalier {

class Document;
class Shell;

// Asks for a name.
void keepVersion(Shell& shell);
void restoreVersion(Document& document, const QString& name);
void removeVersion(Document& document, const QString& name);

} // namespace espalier
