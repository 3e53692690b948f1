#!/usr/bin/env bash
# check.sh WAY SOURCE: builds and runs a project, outside the source tree, that gets Lazuli that way.
set -euo pipefail
way=$1 source=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$source/tests/consumers" .
cp "$source/examples/demo.cu" consumers
mkdir lazuli
cp -r "$source"/{CMakeLists.txt,CMakePresets.json,README.md,cmake,docs,examples,include,tests} lazuli

project=$way
case $way in
installed | mixed)
  cmake -S lazuli -B lazuli/build -DLAZULI_EXAMPLES=OFF
  cmake --install lazuli/build --prefix first
  mv first moved
  rm -r lazuli
  hint=-DCMAKE_PREFIX_PATH=$work/moved
  ;;
archive)
  (cd lazuli && cmake --workflow --preset package)
  tar -xf lazuli/build/package/lazuli-*.tar.gz
  rm -r lazuli
  project=installed hint=-DCMAKE_PREFIX_PATH=$(echo "$work"/lazuli-*)
  ;;
subdirectory)
  hint=-DLAZULI_FOLDER=$work/lazuli
  ;;
fetched)
  git init --quiet --initial-branch main lazuli
  git -C lazuli add .
  git -C lazuli -c user.name=test -c user.email=test@invalid commit --quiet --message copy
  hint=-DLAZULI_URL=file://$work/lazuli
  ;;
esac

cmake -S "consumers/$project" -B build "$hint" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
cmake --build build
ctest --test-dir build --output-on-failure --no-tests=error

# lazuli::compiled has a rule, which must run only for a project that links to it.
if grep '"file":' build/compile_commands.json | grep -v -e "\"$work/consumers/" -e '/compiled\.cpp"' ||
  find build -name 'compiled.cpp.o' | grep .; then
  echo "error: the consumer builds Lazuli's own programs" >&2
  exit 1
fi
if grep -E -- '[ =,]-W' build/compile_commands.json; then
  echo "error: the consumer inherits warning flags" >&2
  exit 1
fi
cmake --install build --prefix own
if [[ -e own/include/lazuli ]]; then
  echo "error: the consumer installs Lazuli with itself" >&2
  exit 1
fi

if [[ $way == installed || $way == fetched ]]; then
  cmake --build build --target demo_compiled
  mv build/c.npy header_only.npy
  build/demo_compiled
  cmp c.npy header_only.npy
fi
