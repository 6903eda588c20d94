// Packs the built app into dist/: a folder, and this system's .deb, disk image or installer.
import { spawnSync } from 'node:child_process'
import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { build } from 'electron-builder'
import config from '../electron-builder.config.js'
import { hasCommand, root, run } from './run.js'

const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
const dist = join(root, 'dist')
const architecture = { x64: 'amd64', arm64: 'arm64' }[process.arch]

export async function pack(electron) {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  const electronVersion = spawnSync(electron, ['-p', 'process.versions.electron'], { env })
    .stdout.toString()
    .trim()
  const electronDist = process.platform === 'darwin' ? join(electron, '../../../..') : dirname(electron)
  const artifacts = await build({
    projectDir: root,
    publish: 'never',
    config: { ...config, electronDist, electronVersion }
  })
  if (process.platform !== 'linux') {
    console.error(`Made ${artifacts.join(', ')}`)
    return
  }
  const folder = join(dist, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`)
  console.error(`Made ${folder}`)
  if (!hasCommand('dpkg-deb')) {
    console.error('There is no dpkg-deb, so no .deb was made.')
    return
  }
  const deb = makeDeb(folder)
  console.error(`Made ${deb}`)
}

/** electron-builder's own deb target downloads a tool. dpkg-deb needs only a tree of files. */
function makeDeb(folder) {
  const tree = join(dist, 'deb')
  // Returns a path within the tree, and creates its folder.
  const inTree = (path) => {
    mkdirSync(dirname(join(tree, path)), { recursive: true })
    return join(tree, path)
  }
  rmSync(tree, { recursive: true, force: true })
  cpSync(folder, inTree('opt/margin'), { recursive: true })
  cpSync(join(root, 'resources/linux/margin.desktop'), inTree('usr/share/applications/margin.desktop'))
  cpSync(join(root, 'resources/icon.png'), inTree('usr/share/icons/hicolor/512x512/apps/margin.png'))
  cpSync(join(root, 'resources/icon.svg'), inTree('usr/share/icons/hicolor/scalable/apps/margin.svg'))
  cpSync(join(root, 'out/licences.txt'), inTree('usr/share/doc/margin/copyright'))
  symlinkSync('/opt/margin/margin', inTree('usr/bin/margin'))
  writeFileSync(inTree('DEBIAN/control'), controlFile(tree))
  run('chmod', ['-R', 'u=rwX,go=rX', tree])
  // Chromium's sandbox falls back on this helper where user namespaces are restricted.
  chmodSync(join(tree, 'opt/margin/chrome-sandbox'), 0o4755)
  const deb = join(dist, `margin_${manifest.version}_${architecture}.deb`)
  run('dpkg-deb', ['--root-owner-group', '-Zgzip', '--build', tree, deb])
  rmSync(tree, { recursive: true })
  return deb
}

function controlFile(tree) {
  const fields = {
    Package: 'margin',
    Version: manifest.version,
    Architecture: architecture,
    Maintainer: manifest.author,
    'Installed-Size': parseInt(spawnSync('du', ['-sk', tree]).stdout),
    Depends: 'libgtk-3-0 | libgtk-3-0t64, libnss3, libgbm1, libasound2t64 | libasound2',
    Recommends: 'xdg-utils',
    Section: 'science',
    Priority: 'optional',
    Description: `support vector machines for analysts\n ${manifest.description}`
  }
  return Object.entries(fields)
    .map(([name, value]) => `${name}: ${value}\n`)
    .join('')
}
