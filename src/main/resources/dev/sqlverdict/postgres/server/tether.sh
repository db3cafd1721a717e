# Runs "$@" until it ends or standard input closes. SIGQUIT is PostgreSQL's immediate shutdown. It is sent again and
# again because a program that has only just started ignores it.
exec 3<&0
"$@" </dev/null 3<&- &
program=$!
(
    read -r _ <&3
    while kill -QUIT "$program"; do sleep 0.1; done
) >/dev/null 2>&1 &
reader=$!
wait "$program"
status=$?
kill -KILL "$reader" 2>/dev/null
exit "$status"
