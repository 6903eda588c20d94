// However a subcommand ends, it leaves no half-written file and gives the true cause.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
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
