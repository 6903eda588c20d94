import { existsSync, readFileSync } from 'node:fs'
import { command, expect, noiseCsv, sample, test } from './harness'

const plain = ['--holdout', '0', '--folds=0', '--json']

test('train prints the worked example as JSON, and nothing else, on standard output', () => {
  const settings = ['--kernel', 'linear', '-C', 'hard', '--scale=none', '--positive', 'other']
  const run = command('train', sample('iris-sepals.csv'), '--target', 'kind', ...settings, ...plain)
  expect(JSON.parse(run.stdout)).toMatchObject({
    converged: true,
    holdout: null,
    crossValidation: null,
    warnings: [],
    machines: [
      {
        weights: [expect.closeTo(10 / 3, 3), expect.closeTo(-5, 3)],
        bias: expect.closeTo(-2, 3),
        dualObjective: expect.closeTo(325 / 18, 3),
        supportVectors: [{ row: 4 }, { row: 6 }, { row: 22 }]
      }
    ]
  })
})

test('bad data exits with 1 and bad usage with 2, each with a sentence, and no file is touched', ({
  unlaunched
}) => {
  const content = 'x,y\n1,a\n2,a\n3,a\n'
  const data = unlaunched.file('one.csv', content)
  const model = unlaunched.file('model.json')
  const refusals: [string[], number, RegExp][] = [
    [['--target', 'y', '--out', model], 1, /only one class/],
    [['--target', 'z'], 1, /no column named “z”/],
    [['--target', 'y', '-C', '0'], 2, /^C must be/],
    [['--target', 'y', '--out', data], 2, /never overwrites/],
    [['--target', 'y', '--kernal', 'rbf'], 2, /Did you mean --kernel/],
    [[], 2, /--target/]
  ]
  for (const [words, status, cause] of refusals) {
    expect(command('train', data, ...words)).toMatchObject({
      status,
      stdout: '',
      stderr: expect.stringMatching(cause)
    })
  }
  expect(command('train', data, '--target', 'z').stderr.trim().split('\n')).toHaveLength(1)
  expect([existsSync(model), readFileSync(data, 'utf8')]).toEqual([false, content])
})

test('a time limit leaves an unfinished model, which continues to the same optimum', ({ unlaunched }) => {
  const model = unlaunched.file('model.json')
  const words = ['train', unlaunched.file('noise.csv', noiseCsv(2000, 6)), '--target', 'label', ...plain]
  const train = (...more: string[]) => JSON.parse(command(...words, ...more).stdout)
  expect(train('--time-limit', '0.0001', '--out', model)).toMatchObject({
    converged: false,
    verdict: 'unfinished'
  })
  const continued = train('--continue', model)
  const cold = train()
  expect(continued.verdict).toBe('optimal')
  expect(continued.machines[0].dualObjective / cold.machines[0].dualObjective).toBeCloseTo(1, 4)
})

test('a column’s name may differ in case, as it may for predict', () => {
  const names = ['--target', 'SPECIES', '--features', 'Island,YEAR', '--type', 'Year=category']
  const run = command('train', sample('penguins.csv'), ...names, ...plain)
  expect(JSON.parse(run.stdout)).toMatchObject({ target: 'species', features: ['island', 'year'] })
})
