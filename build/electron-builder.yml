appId: dev.acp-qualify.console
directories:
  output: release
  buildResources: build
icon: build/icon.png
# Everything is bundled into these, so no node_modules is shipped.
files:
  - dist/main
  - dist/preload
  - dist/renderer
  - dist/programs
  - dist/reader
npmRebuild: false
electronLanguages: [en, en-US]
electronFuses:
  runAsNode: false
  enableCookieEncryption: false # There are no cookies, and on macOS it would ask for the keychain.
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true
mac:
  target: [dmg, zip]
  category: public.app-category.developer-tools
win:
  target: nsis
linux:
  target: [AppImage, tar.gz]
  category: Development
  # "acp-qualify" is the command line.
  executableName: acp-qualify-desktop
