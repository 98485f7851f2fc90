# shellcheck shell=bash
# Sourced by tools/quickstart and .ci/run.

# Installs those of the Debian packages given that are missing. Fails, naming them, if it cannot.
install_missing() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  ((EUID == 0)) || as_root=(sudo)
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive
    apt-get -qq -o DPkg::Lock::Timeout=300)
  if command -v apt-get >/dev/null && command -v "${apt[0]}" >/dev/null; then
    echo "Installing: ${missing[*]}"
    # One unreachable source fails the update, yet the packages may be in another.
    "${apt[@]}" update || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" && return 0
  fi
  echo "Cannot install packages here. These are needed (by their Debian and Ubuntu names):"
  echo "  ${missing[*]}"
  return 1
}
