// `npm run package` adds which Electron to pack. The macOS and Windows targets are untried.
const tables = [
  { ext: 'csv', name: 'CSV table', role: 'Viewer', rank: 'Alternate' },
  { ext: 'tsv', name: 'TSV table', role: 'Viewer', rank: 'Alternate' }
]

export default {
  appId: 'app.margin.desktop',
  icon: 'resources/icon.png',
  publish: null,
  artifactName: 'margin_${version}_${arch}.${ext}',
  npmRebuild: false,
  electronLanguages: ['en-US'],
  // Every library but the native one is bundled into out/.
  files: [
    'bin',
    'out',
    'scripts/{conda-electron,find-electron,run,system}.js',
    '!**/node_modules/!(better-sqlite3){,/**}',
    '!**/better-sqlite3/{deps,src}',
    '!**/better-sqlite3/prebuilds/!(${platform}-${arch}).node'
  ],
  asarUnpack: ['**/*.node'],
  extraResources: [
    { from: 'resources', filter: ['icon.png', 'samples/*'] },
    { from: 'out/licences.txt', to: 'licences.txt' }
  ],
  electronFuses: {
    // The subcommands run on Electron's Node, and only the Linux package has them.
    runAsNode: process.platform === 'linux',
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    grantFileProtocolExtraPrivileges: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    resetAdHocDarwinSignature: true
  },
  linux: {
    target: 'dir',
    executableName: 'margin-app',
    extraFiles: [{ from: 'resources/linux/margin', to: 'margin' }]
  },
  mac: {
    target: 'dmg',
    minimumSystemVersion: '13.0',
    category: 'public.app-category.productivity',
    fileAssociations: tables
  },
  // An association on Windows would take CSV files away from the user's spreadsheet, so there is none.
  win: { target: 'nsis' }
}
