// npm run bench -- [DATA_FOLDER] [SUITE…] [--only CASE] [--no-peers]
import { join } from 'node:path'
import { cache, handOver, main, root, runNode } from '../scripts/run.js'
import { setUp } from '../scripts/set-up.js'

await main(async () => {
  setUp()
  runNode('scripts/tasks.js', 'build')
  const { bundle } = await import('../scripts/bundle.js')
  const script = await bundle(join(root, 'bench/main.ts'))
  process.chdir(process.env.INIT_CWD ?? '.')
  const env = { ...process.env, MARGIN_ROOT: root, MARGIN_CACHE: cache, MARGIN_NODE: process.execPath }
  handOver(process.execPath, [join(root, 'scripts/electron-node.js'), script, ...process.argv.slice(2)], env)
})
