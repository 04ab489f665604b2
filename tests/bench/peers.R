# Fits one tree with an R package, and prints the seconds for reading and for fitting.
# usage: peers.R rpart|j48|c50|ctree TABLE [DEPTH MIN_LEAF]; without those, at the package's defaults.
arguments <- commandArgs(trailingOnly = TRUE)
options(java.parameters = "-Xmx4g")
invisible(loadNamespace(switch(arguments[1], rpart = "rpart", j48 = "RWeka", c50 = "C50", ctree = "partykit")))
seconds <- function(work) system.time(work)[["elapsed"]]
read <- seconds(rows <- read.csv(arguments[2], na.strings = "", stringsAsFactors = TRUE))
fit <- seconds(switch(arguments[1],
  rpart = if (length(arguments) > 2) {
    # rpart tries every division of a factor for more than two classes, which never ends at 40 levels.
    many <- vapply(rows, nlevels, 0) > 16
    rows[many] <- lapply(rows[many], as.integer)
    rpart::rpart(y ~ ., rows, cp = -1, xval = 0, maxsurrogate = 0, maxcompete = 0,
                 maxdepth = as.integer(arguments[3]), minbucket = as.integer(arguments[4]))
  } else rpart::rpart(y ~ ., rows),
  j48 = RWeka::J48(y ~ ., rows),
  c50 = C50::C5.0(y ~ ., rows),
  ctree = partykit::ctree(y ~ ., rows)))
cat(read, fit, "\n")
