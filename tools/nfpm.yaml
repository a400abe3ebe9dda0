name: whyoom
version: ${VERSION}
arch: ${ARCH}
section: devel
maintainer: The whyoom maintainers
license: MIT
description: Finds out why a JVM ran out of memory
contents:
  - {src: whyoom, dst: /usr/bin/whyoom}
  - {src: man/*, dst: /usr/share/man/man1/}
  - {src: completions/whyoom.bash, dst: /usr/share/bash-completion/completions/whyoom}
  - {src: completions/whyoom.fish, dst: /usr/share/fish/vendor_completions.d/whyoom.fish}
  - {src: completions/_whyoom, dst: /usr/share/zsh/vendor-completions/_whyoom, packager: deb}
  - {src: completions/_whyoom, dst: /usr/share/zsh/site-functions/_whyoom, packager: rpm}
  - {src: "*.md", dst: /usr/share/doc/whyoom/}
  - {src: LICENSE, dst: /usr/share/doc/whyoom/copyright}
  - {src: docs, dst: /usr/share/doc/whyoom/docs, type: tree}
  - {src: deploy, dst: /usr/share/doc/whyoom/deploy, type: tree}
