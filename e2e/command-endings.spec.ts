// However a subcommand ends, it leaves no half-written file and gives the true cause.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { command, expect, launcher, noiseCsv, sample, test, type Margin } from './harness'

function train(margin: Margin, data: string, target: string): string {
  const model = margin.file('model.json')
  expect(command('train', data, '--target', target, '--folds=0', '--out', model).status).toBe(0)
  return model
}

/** A model, and a table that takes seconds to score with it. */
function slowScoring(margin: Margin): string[] {
  const csv = noiseCsv(3000, 4)
  const rows = `${csv.slice(csv.indexOf('\n') + 1).trimEnd()}\n`
  const long = margin.file('long.csv', `${csv.trimEnd()}\n${rows.repeat(150)}`)
  return ['predict', train(margin, margin.file('noise.csv', csv), 'label'), long]
}

const partialFiles = ({ folder }: Margin) => readdirSync(folder).filter((name) => name.endsWith('.partial'))

test('a signal that ends the command leaves the old file, and no other', async ({ unlaunched }) => {
  test.skip(process.platform === 'win32', 'On Windows only the console can send a signal.')
  const out = unlaunched.file('out.csv', 'old')
  const words = [launcher, ...slowScoring(unlaunched), '--out', out]
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGXCPU'] as const) {
    const child = spawn(process.execPath, words)
    await expect.poll(() => partialFiles(unlaunched), { intervals: [10] }).toHaveLength(1)
    // A terminal that hangs up also takes no more messages.
    if (signal === 'SIGHUP') child.stderr.destroy()
    child.kill(signal)
    const [code] = await once(child, 'exit')
    expect([code, partialFiles(unlaunched), readFileSync(out, 'utf8')], signal).toEqual([130, [], 'old'])
  }
})

test('a command whose launcher is killed ends too, and writes nothing', async ({ unlaunched }) => {
  const out = unlaunched.file('out.csv', 'old')
  const child = spawn(process.execPath, [launcher, ...slowScoring(unlaunched), '--out', out])
  const messages = child.stderr.toArray()
  await expect.poll(() => partialFiles(unlaunched), { intervals: [10] }).toHaveLength(1)
  child.kill('SIGKILL')
  // The stream closes only when every process that holds it has ended.
  await messages
  expect([partialFiles(unlaunched), readFileSync(out, 'utf8')]).toEqual([[], 'old'])
})

test('the launcher can write the output for the command, as it does on Windows', async ({ unlaunched }) => {
  const from = (path: string) => JSON.stringify(new URL(path, pathToFileURL(launcher)).href)
  const script = unlaunched.file(
    'piped.mjs',
    `import { runSubcommand } from ${from('subcommand.js')}
    import { findElectron } from ${from('../scripts/find-electron.js')}
    await runSubcommand(findElectron().path, process.argv.slice(2), { pipesOutput: true })`
  )
  const start = (...words: string[]) =>
    spawn(process.execPath, [script, join(launcher, '../../out/main/cli.js'), ...words])
  const outcomeOf = async (child: ReturnType<typeof start>) => {
    const streams = [child.stdout, child.stderr].map(async (stream) =>
      Buffer.concat(await stream.toArray()).toString()
    )
    const [code] = await once(child, 'exit')
    return [code, ...(await Promise.all(streams))]
  }
  const file = unlaunched.file('towns.csv', 'größe,都市\n1,東京\n2,大阪')
  expect(await outcomeOf(start('inspect', file))).toEqual([0, expect.stringContaining('東京'), ''])
  expect(await outcomeOf(start('train', file, '--target=ü'))).toEqual([1, '', expect.stringContaining('“ü”')])

  const scoring = start(...slowScoring(unlaunched))
  await once(scoring.stdout, 'data')
  scoring.stdout.destroy()
  expect(await once(scoring, 'exit')).toEqual([0, null])
})

test('a reader that has seen enough is no failure', async ({ unlaunched }) => {
  const child = spawn(process.execPath, [launcher, ...slowScoring(unlaunched)])
  const complaints = child.stderr.toArray()
  const [first] = await once(child.stdout, 'data')
  child.stdout.destroy()
  const [code] = await once(child, 'exit')
  expect(String(first)).toMatch(/^x.*,label,prediction,score,note\n/)
  expect([code, await complaints]).toEqual([0, []])
})

test('every subcommand says so when standard output has no room', ({ unlaunched }) => {
  test.skip(process.platform !== 'linux', 'Only Linux has /dev/full.')
  const iris = sample('iris.csv')
  const model = train(unlaunched, iris, 'species')
  const run = (script: string, words: string[]) =>
    spawnSync('sh', ['-c', script, 'sh', process.execPath, launcher, ...words], {
      cwd: unlaunched.folder,
      encoding: 'utf8'
    })
  for (const words of [
    ['inspect', iris, '--json', '--rows=100'],
    ['train', iris, '--target=species', '--json'],
    ['tune', iris, '--target=species', '--json'],
    ['predict', model, iris],
    ['export', model, '--format=sql'],
    ['train', '--help']
  ]) {
    expect(run('"$@" > /dev/full', words), words[0]).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/The output was not written: the disk is full\.[^\n]*\n$/)
    })
    // A disk that fills in the middle of a write takes a part of it, and reports no error.
    expect(run('ulimit -f 1; "$@" > out.txt', words), words[0]).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/The output was not written: it is larger than/)
    })
  }
  const unheard = run('"$@" 2> /dev/full', ['predict', model, iris, '--out', 'out.csv'])
  expect([unheard.status, readFileSync(unlaunched.file('out.csv'), 'utf8').split('\n').length]).toEqual([
    0, 152
  ])
})
