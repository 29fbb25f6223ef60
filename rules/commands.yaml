# Commands of other programs that send files to a cluster, each with the kubectl command that does the same.
# A script must have the `clue` as it stands. `command` may use the groups of `pattern`.
# In a pattern, ARGUMENTS stands for any part of one command.
- name: Carvel's kapp
  clue: kapp
  pattern: 'kapp(?: ARGUMENTS)? deploy (ARGUMENTS)'
  command: 'kubectl apply -R \1'
- name: Carvel's ytt, if its output is applied
  clue: 'ytt '
  pattern: 'ytt (ARGUMENTS)(?:\|\s*+ARGUMENTS){0,3}?\|\s*+ARGUMENTS (?:apply|deploy) (ARGUMENTS)'
  command: 'kubectl apply -R \1 \2'
- name: kpt
  clue: kpt live apply
  pattern: 'kpt live apply(?: +--\S+)*+ +(ARGUMENTS)'
  command: 'kubectl apply -R -f \1'
- name: Google's gke-deploy, as a command or as a step of Cloud Build
  clue: gke-deploy
  pattern: >-
    (?x) gke-deploy (?:(?!prepare|name:)[\s\S]){0,500}? [\s"'] (?:-f|--filename)
    [="',\ ]*+ (?:\n\ *-\ +["']?)? ([^\s"',\]]+)
  command: 'kubectl apply -f \1'
- name: A copy into the folder that k3s, RKE2 or k0s applies
  clue: /var/lib/
  pattern: 'cp(?: +-\S+)*+ +(\S+) +\S*/var/lib/(?:rancher/(?:k3s|rke2)/server|k0s)/manifests'
  command: 'kubectl apply -R -f \1'
- name: Output that is written into that folder
  clue: /var/lib/
  pattern: '(?:>|tee|-o) *[^\s>]{0,200}/var/lib/(?:rancher/(?:k3s|rke2)/server|k0s)/manifests'
  command: 'kubectl apply -f -'
