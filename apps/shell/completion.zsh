#compdef sixma
# Completion of sixma for zsh. The program itself says what may come next.
local line result=1
local -a offers earlier=("${(@Q)words[2,CURRENT-1]}")
if compset -P 1 '--*='; then earlier+=("${IPREFIX%=}"); fi
for line in ${(f)"$(${~words[1]} --complete "${earlier[@]}" "$PREFIX" 2>/dev/null)"}; do
  if [[ $line == :files ]]; then
    _files && result=0
  else
    offers+=("${${line%$'\t'}/$'\t'/:}")
  fi
done
_describe sixma offers && result=0
return result
