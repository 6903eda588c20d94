// How quickly the real window answers: from a slider to the redrawn boundary, and its longest task on a long table.
import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Bench, median, root } from '../support/bench'
import { generateDataset, type Shape } from '../support/generated'
import { checkTarget, formatSeconds, startTable } from '../support/report'
import type { Measurement, WindowPlan } from '../window/plan'

const LIMIT_MILLISECONDS = 100
/** Chromium reports no shorter task. */
const LONG_TASK_MILLISECONDS = 50

const formatMilliseconds = (milliseconds: number): string => formatSeconds(milliseconds / 1000)

function measure(bench: Bench): Measurement[] {
  const cases = (shapes: Record<string, Shape>): WindowPlan['tours'] =>
    Object.entries(shapes).flatMap(([name, shape]) =>
      bench.wants(name) ? [{ name, path: generateDataset(bench, shape).path }] : []
    )
  const plan: WindowPlan = {
    redraws: cases({
      '2 features': { rows: 1000, numbers: 2 },
      '20 features': { rows: 1000, numbers: 17, categories: 3 }
    }),
    tours: cases({ '100,000 rows': { rows: 100_000, numbers: 17, categories: 3 } }),
    results: join(bench.scratch, 'window.jsonl')
  }
  writeFileSync(plan.results, '')
  const { ELECTRON_RUN_AS_NODE, ...inherited } = process.env
  const env = { ...inherited, E2E_FOLDER: 'bench/window', MARGIN_BENCH_PLAN: JSON.stringify(plan) }
  const words = [
    join(root, 'node_modules/@playwright/test/cli.js'),
    'test',
    '--workers=1',
    '--retries=0',
    '--pass-with-no-tests'
  ]
  const { status, stdout, stderr } = spawnSync(process.env.MARGIN_NODE ?? 'node', words, {
    cwd: root,
    env,
    encoding: 'utf8'
  })
  if (status !== 0) checkTarget(`Every measurement ran to its end:\n${stdout}${stderr}`, false)
  return readFileSync(plan.results, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
}

export default async function windowSuite(bench: Bench): Promise<void> {
  const { redraw = [], tasks = [] } = Object.groupBy(measure(bench), ({ kind }) => kind)
  if (redraw.length > 0) {
    const printRow = startTable('Change to frame, 1,000 rows', 'Median', 'Slowest')
    for (const { name, milliseconds } of redraw)
      printRow(name, formatMilliseconds(median(milliseconds)), formatMilliseconds(Math.max(...milliseconds)))
    const worst = Math.max(...redraw.map(({ milliseconds }) => median(milliseconds)))
    checkTarget(
      `The slowest median redraw: ${formatMilliseconds(worst)} (target under ${LIMIT_MILLISECONDS} ms)`,
      worst < LIMIT_MILLISECONDS
    )
  }
  if (tasks.length > 0) {
    const longest = (durations: number[]): string =>
      durations.length > 0 ? formatMilliseconds(Math.max(...durations)) : `< ${LONG_TASK_MILLISECONDS} ms`
    const printRow = startTable('Step, 100,000 rows', 'Longest task')
    for (const { name, milliseconds } of tasks) printRow(name, longest(milliseconds))
    const all = tasks.flatMap(({ milliseconds }) => milliseconds)
    checkTarget(
      `The longest renderer task: ${longest(all)} (target under ${LIMIT_MILLISECONDS} ms)`,
      all.every((duration) => duration < LIMIT_MILLISECONDS)
    )
  }
}
