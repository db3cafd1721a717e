# Removes the folder $1 once standard input closes. It tries again while a dying program still writes there.
read -r _
tries=100
until rm -rf -- "$1"; do
    tries=$((tries - 1))
    [ "$tries" -gt 0 ] || exit 1
    sleep 0.1
done
