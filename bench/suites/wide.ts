// How the time of every command and tab grows when a table has ten times as many columns.
import { readFileSync, writeFileSync } from 'node:fs'
import { formatCount } from '#core/phrases'
import { untilIdle } from '../../e2e/harness/fit-tab'
import type { Margin } from '../../e2e/harness/margin'
import type { Bench } from '../support/bench'
import { type CommandRun, runCommand, runRefused } from '../support/command'
import { generateDataset } from '../support/generated'
import { checkTarget, formatRatio, formatSeconds, startTable } from '../support/report'
import { type WideFiles, wideTour } from '../support/wide-tour'
import { watchLongTasks, withWindow } from '../support/window'

const ROWS = 100
/** The numbers of columns to test. The time for the first is taken as the start-up time. */
const WIDTHS = [20, 2000, 20_000]
const MAX_GROWTH = 12
const LONGEST_TASK_SECONDS = 0.2
/** A smaller time difference is noise, and is not used as a divisor. */
const MIN_SECONDS = 0.05

function filesOf(bench: Bench, columnCount: number): WideFiles {
  const { path } = generateDataset(bench, { rows: ROWS, numbers: columnCount - 4, categories: 2 })
  const renamed = path.replace(/\.csv$/, '-renamed.csv')
  writeFileSync(renamed, readFileSync(path, 'utf8').replace(/\bx(?=\d)/g, 'x_'))
  return { table: path, renamed }
}

/** Returns how many times as long the widest table takes as the middle one, with start-up taken off both. */
function growthOf([startUp, narrow, wide]: number[]): number {
  return (wide - startUp) / Math.max(narrow - startUp, MIN_SECONDS)
}

function checkGrowth(what: string, times: Map<string, number[]>): void {
  const [name, worst] = [...times].reduce((a, b) => (growthOf(b[1]) > growthOf(a[1]) ? b : a))
  checkTarget(
    `Ten times the columns, in the worst ${what} (${name}): ${formatRatio(growthOf(worst))} the time (at most ${MAX_GROWTH}×)`,
    growthOf(worst) <= MAX_GROWTH
  )
}

function commandsOn(files: WideFiles, columnCount: number): Record<string, () => { seconds: number }> {
  const [model, linear, out] = ['json', 'linear.json', 'out'].map((ending) => `${files.table}.${ending}`)
  const fit = [files.table, '--target', 'label']
  const ranks = Array.from({ length: Math.floor(columnCount / 4) }, (_, at) => `--transform=x${at}=rank`)
  const runExport = (file: string, ...flags: string[]): CommandRun =>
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
    'export ONNX': () => runExport(model, 'onnx'),
    // A kernel model this wide is refused as SQL.
    'export SQL': () => runExport(linear, 'sql'),
    'export a report': () => runExport(model, 'html', '--data', files.table),
    'export the command': () => runExport(model, 'command')
  }
}

function timeCommands(bench: Bench, files: WideFiles[]): void {
  const commands = files.map((filesOfWidth, at) => commandsOn(filesOfWidth, WIDTHS[at]))
  const names = Object.keys(commands[0]).filter((name) => bench.wants(`command: ${name}`))
  if (names.length === 0) return
  // Other commands read the models that these two write, so they run even if they are not timed.
  for (const name of ['train', 'train, linear'])
    if (!names.includes(name)) for (const commandsOfWidth of commands) commandsOfWidth[name]()
  const printRow = startTable(`Command, ${ROWS} rows`, ...WIDTHS.map(formatCount), 'Growth')
  const times = new Map<string, number[]>()
  for (const name of names) {
    const bestTimes = commands.map((commandsOfWidth) => {
      const first = commandsOfWidth[name]().seconds
      // A quick command is run three times, and its best time counts.
      return first > 5
        ? first
        : Math.min(first, commandsOfWidth[name]().seconds, commandsOfWidth[name]().seconds)
    })
    times.set(name, bestTimes)
    printRow(name, ...bestTimes.map(formatSeconds), formatRatio(growthOf(bestTimes)))
  }
  checkGrowth('command', times)
}

/**
 * Returns the seconds from the step's first request to the end of its last, and the duration of the page's
 * longest task meanwhile.
 */
async function timeStep(
  margin: Margin,
  act: () => Promise<unknown>
): Promise<{ time: number; task: number }> {
  const begun = Date.now()
  await act()
  await untilIdle(margin)
  const tasks: number[] = await margin.page.evaluate('longTasks.splice(0)')
  const requests = (await margin.requests()).filter(({ started }) => started >= begun)
  const end = Math.max(...requests.map(({ started, milliseconds }) => started + milliseconds))
  return {
    time: requests.length > 0 ? (end - requests[0].started) / 1000 : 0,
    task: Math.max(0, ...tasks) / 1000
  }
}

async function timeTabs(files: WideFiles[]): Promise<void> {
  const times = new Map<string, number[]>()
  const tasks = new Map<string, number>()
  for (const filesOfWidth of files)
    await withWindow(async (margin) => {
      await watchLongTasks(margin)
      for (const [name, act] of Object.entries(wideTour(margin, filesOfWidth))) {
        const { time, task } = await timeStep(margin, act)
        times.set(name, [...(times.get(name) ?? []), time])
        tasks.set(name, task)
      }
    })
  const printRow = startTable(`Step, ${ROWS} rows`, ...WIDTHS.map(formatCount), 'Growth', 'Longest task')
  for (const [name, stepTimes] of times)
    printRow(
      name,
      ...stepTimes.map(formatSeconds),
      formatRatio(growthOf(stepTimes)),
      formatSeconds(tasks.get(name) || null)
    )
  checkGrowth('step', times)
  const longest = Math.max(...tasks.values())
  checkTarget(
    `The longest renderer task: ${formatSeconds(longest)} (at most ${formatSeconds(LONGEST_TASK_SECONDS)})`,
    longest <= LONGEST_TASK_SECONDS
  )
}

export default async function wide(bench: Bench): Promise<void> {
  const files = WIDTHS.map((columns) => filesOf(bench, columns))
  timeCommands(bench, files)
  if (bench.wants('tabs')) await timeTabs(files)
}
