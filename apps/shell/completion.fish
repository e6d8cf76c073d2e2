# Completion of sixma for fish. The program itself says what may come next.
function __sixma_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l flag ''
    if string match -qr -- '^--.*=' "$typed"
        set -l parts (string split --max 1 -- = $typed)
        set --append words $parts[1]
        set flag $parts[1]=
        set typed $parts[2]
    end
    for line in ($words[1] --complete $words[2..] "$typed" 2>/dev/null)
        test "$line" = :files; and set line (__fish_complete_path "$typed")
        printf '%s\n' $flag$line
    end
end
complete --command sixma --no-files --arguments '(__sixma_complete)'
