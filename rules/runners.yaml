# Programs that run the recipes of a file, which their command line need not name.
# A script calls one by a word in `programs`. It then reads the first of `default_files` that its folder has.
# `folder_options` name that folder, and `file_options` name another file, whose name fits one of the globs in `files`.
# The word after one of the `other_options` is that option's value. With `syntax`, vaplint tells the recipes apart.
- programs: [make, gmake, MAKE]
  syntax: make
  default_files: [GNUmakefile, makefile, Makefile]
  files: ["*[Mm]akefile", "Makefile.*", "*.mk"]
  folder_options: [-C, --directory]
  file_options: [-f, --file, --makefile]
  other_options: [-I, -o, -W]
- programs: [just]
  syntax: just
  default_files: [justfile, Justfile, .justfile]
  files: ["*[Jj]ustfile", "*.just"]
  folder_options: []
  file_options: [-f, --justfile]
  other_options: [-d, --working-directory, --shell, --dotenv-path, -E]
- programs: [task, go-task]
  default_files: [Taskfile.yml, taskfile.yml, Taskfile.yaml, taskfile.yaml, Taskfile.dist.yml, Taskfile.dist.yaml]
  files: []
  folder_options: [-d, --dir]
  file_options: [-t, --taskfile]
  other_options: []
