import { textbookFlags } from './datasets'
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { median, root } from './bench'
import type { Dataset } from './datasets'

export interface CommandRun {
  output: string
  seconds: number
  peakBytes: number
}

/** Runs the built `margin` command as a user would, in a fresh process. */
export function runCommand(...words: string[]): CommandRun {
  return runMargin(words, false)
}

/** For a command that must refuse its input. */
export function runRefused(...words: string[]): CommandRun {
  return runMargin(words, true)
}

function runMargin(words: string[], refused: boolean): CommandRun {
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env
  env.NODE_OPTIONS = `--require ${JSON.stringify(join(root, 'bench/support/peak-memory.cjs'))}`
  const started = performance.now()
  const run = spawnSync(process.env.MARGIN_NODE ?? 'node', [join(root, 'bin/margin.js'), ...words], {
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28
  })
  const seconds = (performance.now() - started) / 1000
  if (refused !== (run.status !== 0))
    throw new Error(`margin ${words.slice(0, 20).join(' ')} ended with ${run.status}:\n${run.stderr}`)
  return { output: run.stdout, seconds, peakBytes: Number(/peak bytes (\d+)/.exec(run.stderr)?.[1]) }
}

/** With --json. */
export function runJson<Output>(...words: string[]): Omit<CommandRun, 'output'> & { output: Output } {
  const run = runCommand(...words, '--json')
  return { ...run, output: JSON.parse(run.output) as Output }
}

export interface CommandFit {
  fitSeconds: number
  commandSeconds: number
  peakBytes: number
  dualObjective: number
  converged: boolean
}

/** Medians over up to five runs of `margin train` on every row. Slow fits get fewer. */
export function timeTraining({ path, target }: Dataset, ...flags: string[]): CommandFit {
  const runs: CommandRun[] = []
  while (runs.length < 5 && runs.reduce((sum, { seconds }) => sum + seconds, 0) < 4)
    runs.push(
      runCommand(
        'train',
        path,
        '--target',
        target,
        '--holdout',
        '0',
        '--folds',
        '0',
        '--json',
        ...textbookFlags,
        ...flags
      )
    )
  type Printed = { fitSeconds: number; converged: boolean; machines: { dualObjective: number }[] }
  const fits = runs.map(({ output }) => JSON.parse(output) as Printed)
  return {
    fitSeconds: median(fits.map(({ fitSeconds }) => fitSeconds)),
    commandSeconds: median(runs.map(({ seconds }) => seconds)),
    peakBytes: median(runs.map(({ peakBytes }) => peakBytes)),
    dualObjective: fits[0].machines.reduce((sum, { dualObjective }) => sum + dualObjective, 0),
    converged: fits[0].converged
  }
}
