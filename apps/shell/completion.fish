# Completion of sixma for fish. The program itself says what may come next.
function __sixma_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    for line in ($words[1] --complete $words[2..] "$typed" 2>/dev/null)
        if test "$line" = :files
            __fish_complete_path "$typed"
        else
            printf '%s\n' $line
        end
    end
end
complete --command sixma --no-files --arguments '(__sixma_complete)'
