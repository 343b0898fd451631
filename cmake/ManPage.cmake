# Writes shlc.1 from the help of the command at ${SHLC}, so that the two cannot differ.

execute_process(COMMAND "${SHLC}" --help OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "-" "\\-" text "${text}")
string(REGEX REPLACE "^shlc ([^\n]*)\\.\n\nUsage: ([^\n]*)\n\n" ".SH NAME\nshlc \\\\- \\1\n.SH SYNOPSIS\n\\2\n.SH DESCRIPTION\n"
                     text "${text}")
string(REGEX REPLACE "\n\n([^\n]*):\n" "\n.SH \"\\1\"\n" text "${text}")
string(REGEX REPLACE "\n  (([^ \n]+ )+) +" "\n.TP\n.B \\1\n\\\\&" text "${text}")
file(WRITE shlc.1 ".TH SHLC 1 \"\" \"shlc ${VERSION}\"\n${text}.SH \"Exit status\"\n0, or 1 after any error.\n")
