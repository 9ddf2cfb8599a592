#!/bin/bash
# Usage: examples.sh PAGE
# Prints a page's C++ examples as one program. Each example sees the variables of those above it.
set -euo pipefail

code=$(awk '/^```/ { inside = $0 == "```cpp"; if (inside) print "{"; next } inside' "$1")
grep '^#include' <<<"$code"
echo 'int main() {'
grep -v '^#include' <<<"$code"
grep -x '{' <<<"$code" | tr '{' '}'
echo '}'
