version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, nolintlint, unconvert]
  settings:
    # Imports point one way. Tests may reach up, to drive a package through the real parser or correlator.
    depguard:
      rules:
        unsafe-stays-in-the-vm:
          files: ["!**/vm/**", "!$test"]
          deny:
            - {pkg: unsafe, desc: use the typed API of vm/value}
        lang:
          files: ["**/lang/**", "!$test"]
          list-mode: lax
          allow: [github.com/weir-epl/weir/lang]
          deny: [{pkg: github.com/weir-epl/weir, desc: lang imports nothing else of ours}]
        profiler:
          files: ["**/profiler/**", "!$test"]
          deny: [{pkg: github.com/weir-epl/weir, desc: profiler imports nothing of ours}]
        parser:
          files: ["**/parser/**", "!$test"]
          list-mode: lax
          allow: [github.com/weir-epl/weir/lang]
          deny: [{pkg: github.com/weir-epl/weir, desc: parser imports only lang}]
        vm-and-stdlib:
          files: ["**/vm/**", "**/stdlib/**", "!$test"]
          list-mode: lax
          allow: [github.com/weir-epl/weir/lang, github.com/weir-epl/weir/vm, github.com/weir-epl/weir/stdlib]
          deny: [{pkg: github.com/weir-epl/weir, desc: vm and stdlib import only lang and vm}]
        contexts:
          files: ["**/contexts/**", "!$test"]
          list-mode: lax
          allow: [github.com/weir-epl/weir/lang, github.com/weir-epl/weir/vm, github.com/weir-epl/weir/contexts]
          deny: [{pkg: github.com/weir-epl/weir, desc: contexts imports only lang and vm}]
        correlator:
          files: ["**/correlator/**", "!$test"]
          deny: [{pkg: github.com/weir-epl/weir/internal, desc: embedders must not link the services}]

formatters:
  enable: [gofmt]
