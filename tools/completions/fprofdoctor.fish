complete -c fprofdoctor -n __fish_use_subcommand -f -a 'check profile record build repair explain demangle'
complete -c fprofdoctor -n '__fish_seen_subcommand_from explain' -f -a '(fprofdoctor explain | string replace -rf "^  (\S+) +" "\$1\t")'
complete -c fprofdoctor -n 'not __fish_use_subcommand; and string match -q -- "-*" (commandline -ct)' -f \
  -a '(fprofdoctor (commandline -opc)[2] --help | string match -rag " (--[a-z-]+)")'
