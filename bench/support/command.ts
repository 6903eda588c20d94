import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { median, root } from './bench'
import { type Dataset, textbookFlags } from './datasets'

export interface CommandRun {
  output: string
  seconds: number
  peakBytes: number
}

/** Runs the built `margin` command as a user would, in a fresh process. */
export function runCommand(...words: string[]): CommandRun {
  return runMargin(words, false)
}

/** Runs a command that must refuse its input. */
export function runRefused(...words: string[]): CommandRun {
  return runMargin(words, true)
}

function runMargin(words: string[], expectsRefusal: boolean): CommandRun {
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env
  env.NODE_OPTIONS = `--require ${JSON.stringify(join(root, 'bench/support/peak-memory.cjs'))}`
  const started = performance.now()
  const run = spawnSync(process.env.MARGIN_NODE ?? 'node', [join(root, 'bin/margin.js'), ...words], {
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28
  })
  const seconds = (performance.now() - started) / 1000
  const hasFailed = run.status !== 0
  if (hasFailed !== expectsRefusal)
    throw new Error(`margin ${words.slice(0, 20).join(' ')} ended with ${run.status}:\n${run.stderr}`)
  return { output: run.stdout, seconds, peakBytes: Number(/peak bytes (\d+)/.exec(run.stderr)?.[1]) }
}

/** Runs a command with --json, and parses its output. */
export function runJson<Output>(...words: string[]): Omit<CommandRun, 'output'> & { output: Output } {
  const run = runCommand(...words, '--json')
  return { ...run, output: JSON.parse(run.output) as Output }
}

const MAX_RUNS = 5
const BUDGET_SECONDS = 4

interface TrainOutput {
  fitSeconds: number
  converged: boolean
  machines: { dualObjective: number }[]
}

export interface CommandFit {
  fitSeconds: number
  commandSeconds: number
  peakBytes: number
  dualObjective: number
  converged: boolean
}

/** Runs `margin train` on every row up to five times, and returns the medians. Slow fits get fewer runs. */
export function timeTraining({ path, target }: Dataset, ...flags: string[]): CommandFit {
  const words = ['train', path, '--target', target, '--holdout=0', '--folds=0', ...textbookFlags, ...flags]
  const runs = [runJson<TrainOutput>(...words)]
  while (runs.length < MAX_RUNS && runs.reduce((sum, { seconds }) => sum + seconds, 0) < BUDGET_SECONDS)
    runs.push(runJson<TrainOutput>(...words))
  const fits = runs.map(({ output }) => output)
  return {
    fitSeconds: median(fits.map(({ fitSeconds }) => fitSeconds)),
    commandSeconds: median(runs.map(({ seconds }) => seconds)),
    peakBytes: median(runs.map(({ peakBytes }) => peakBytes)),
    dualObjective: fits[0].machines.reduce((sum, { dualObjective }) => sum + dualObjective, 0),
    converged: fits[0].converged
  }
}
