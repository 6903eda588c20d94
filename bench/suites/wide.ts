// Ten times the columns, in every command and tab.
import { readFileSync, writeFileSync } from 'node:fs'
import { formatCount } from '#core/phrases'
import { untilIdle } from '../../e2e/harness/fit-tab'
import type { Margin } from '../../e2e/harness/margin'
import type { Bench } from '../support/bench'
import { runCommand, runRefused } from '../support/command'
import { generateDataset } from '../support/generated'
import { ratio, seconds, table, verdict } from '../support/report'
import { type WideFiles, wideTour } from '../support/wide-tour'
import { watchLongTasks, withWindow } from '../support/window'

const ROWS = 100
/** The first measures start-up. */
const WIDTHS = [20, 2000, 20_000]
const MOST_GROWTH = 12
const LONGEST_TASK_SECONDS = 0.2
/** A smaller difference is noise, and nothing to divide by. */
const LEAST_SECONDS = 0.05

function filesOf(bench: Bench, columns: number): WideFiles {
  const { path } = generateDataset(bench, { rows: ROWS, numbers: columns - 4, categories: 2 })
  const renamed = path.replace(/\.csv$/, '-renamed.csv')
  writeFileSync(renamed, readFileSync(path, 'utf8').replace(/\bx(?=\d)/g, 'x_'))
  return { table: path, renamed }
}

function growthOf([startUp, narrow, wide]: number[]): number {
  return (wide - startUp) / Math.max(narrow - startUp, LEAST_SECONDS)
}

function judgeGrowth(what: string, times: Map<string, number[]>): void {
  const [name, worst] = [...times].reduce((a, b) => (growthOf(b[1]) > growthOf(a[1]) ? b : a))
  verdict(
    `Ten times the columns, in the worst ${what} (${name}): ${ratio(growthOf(worst))} the time (at most ${MOST_GROWTH}×)`,
    growthOf(worst) <= MOST_GROWTH
  )
}

function commandsOn(files: WideFiles, columns: number): Record<string, () => { seconds: number }> {
  const [model, linear, out] = ['json', 'linear.json', 'out'].map((ending) => `${files.table}.${ending}`)
  const fit = [files.table, '--target', 'label']
  const ranks = Array.from({ length: Math.floor(columns / 4) }, (_, at) => `--transform=x${at}=rank`)
  const exported =
    (file: string, ...flags: string[]) =>
    () =>
      runCommand('export', file, '--out', out, '--format', ...flags)
  return {
    inspect: () => runCommand('inspect', files.table),
    train: () => runCommand('train', ...fit, '--out', model),
    'train, linear': () => runCommand('train', ...fit, '--kernel', 'linear', '--out', linear),
    'train, a recipe': () => runCommand('train', ...fit, '--formula', 'product=x1 * x2', ...ranks),
    'train, the best 10': () => runCommand('train', ...fit, '--select-top', '10'),
    'train, unusual rows': () => runCommand('train', files.table, '--task', 'outliers'),
    'train --like': () => runCommand('train', files.table, '--like', model),
    'train --like, refused': () => runRefused('train', files.renamed, '--like', model),
    tune: () => runCommand('tune', ...fit),
    auto: () => runCommand('auto', ...fit, '--effort', 'quick'),
    predict: () => runCommand('predict', model, files.table),
    'predict, refused': () => runRefused('predict', model, files.renamed),
    'export ONNX': exported(model, 'onnx'),
    // A kernel model this wide is refused as SQL.
    'export SQL': exported(linear, 'sql'),
    'export a report': exported(model, 'html', '--data', files.table),
    'export the command': exported(model, 'command')
  }
}

function timeCommands(bench: Bench, files: WideFiles[]): void {
  const commands = files.map((own, at) => commandsOn(own, WIDTHS[at]))
  const names = Object.keys(commands[0]).filter((name) => bench.wants(`command: ${name}`))
  if (names.length === 0) return
  // The others read their models.
  for (const name of ['train', 'train, linear'])
    if (!names.includes(name)) for (const own of commands) own[name]()
  const row = table(`Command, ${ROWS} rows`, ...WIDTHS.map(formatCount), 'Growth')
  const times = new Map<string, number[]>()
  for (const name of names) {
    const least = commands.map((own) => {
      const first = own[name]().seconds
      return first > 5 ? first : Math.min(first, own[name]().seconds, own[name]().seconds)
    })
    times.set(name, least)
    row(name, ...least.map(seconds), ratio(growthOf(least)))
  }
  judgeGrowth('command', times)
}

/** From the step's first request to the end of its last, and the page's longest task meanwhile. */
async function timeStep(
  margin: Margin,
  act: () => Promise<unknown>
): Promise<{ time: number; task: number }> {
  const begun = Date.now()
  await act()
  await untilIdle(margin)
  const tasks: number[] = await margin.page.evaluate('longTasks.splice(0)')
  const own = (await margin.requests()).filter(({ started }) => started >= begun)
  const end = Math.max(...own.map(({ started, milliseconds }) => started + milliseconds))
  return { time: own.length > 0 ? (end - own[0].started) / 1000 : 0, task: Math.max(0, ...tasks) / 1000 }
}

async function timeTabs(files: WideFiles[]): Promise<void> {
  const times = new Map<string, number[]>()
  const tasks = new Map<string, number>()
  for (const own of files)
    await withWindow(async (margin) => {
      await watchLongTasks(margin)
      for (const [name, act] of Object.entries(wideTour(margin, own))) {
        const { time, task } = await timeStep(margin, act)
        times.set(name, [...(times.get(name) ?? []), time])
        tasks.set(name, task)
      }
    })
  const row = table(`Step, ${ROWS} rows`, ...WIDTHS.map(formatCount), 'Growth', 'Longest task')
  for (const [name, own] of times)
    row(name, ...own.map(seconds), ratio(growthOf(own)), seconds(tasks.get(name) || null))
  judgeGrowth('step', times)
  const longest = Math.max(...tasks.values())
  verdict(
    `The longest renderer task: ${seconds(longest)} (at most ${seconds(LONGEST_TASK_SECONDS)})`,
    longest <= LONGEST_TASK_SECONDS
  )
}

export default async function wide(bench: Bench): Promise<void> {
  const files = WIDTHS.map((columns) => filesOf(bench, columns))
  timeCommands(bench, files)
  if (bench.wants('tabs')) await timeTabs(files)
}
