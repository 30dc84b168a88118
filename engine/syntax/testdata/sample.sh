#!/bin/sh
# A here-document keeps state in the scanner.
for f in "$@"; do cat <<END | wc -l
$f ${0##*/}
END
done
