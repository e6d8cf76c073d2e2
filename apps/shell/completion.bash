# Completion of sixma for bash. The program itself says what may come next.
_sixma() {
  local word words=()
  # bash cuts --model=rice into three words.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == = ]] || words+=("$word")
  done
  COMPREPLY=()
  while IFS=$'\t' read -r word _; do
    if [[ $word == :files ]]; then
      compopt -o filenames -o default
      mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
    else
      COMPREPLY+=("$word")
    fi
  done < <("${1/#\~/$HOME}" --complete "${words[@]}" "$2" 2>/dev/null)
  if [[ $3 == [\<\>] || $3 == '>>' ]]; then
    COMPREPLY=()
    compopt -o default
  fi
}
complete -F _sixma sixma
