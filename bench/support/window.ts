import { readFileSync } from 'node:fs'
import { Margin } from '../../e2e/harness/margin'
import { isRunning } from '../../e2e/harness/processes'

/** Runs `use` against the built app in real Electron, with an empty library. */
export async function withWindow<Result>(use: (margin: Margin) => Promise<Result>): Promise<Result> {
  const margin = new Margin()
  try {
    return await use(await margin.launch())
  } finally {
    await margin.dispose()
  }
}

/** What an action cost the app. */
export interface Load {
  seconds: number
  /** The most memory that all the app's processes held together. It is null except on Linux. */
  peakBytes: number | null
  /** The longest that the main process or the page left a 50 ms timer waiting. */
  stallSeconds: number
}

/** This function and the next run inside the app, so they can use nothing from this file. */
function startStallWatch(): void {
  let last = performance.now()
  const watch = { stall: 0, timer: setInterval(tick, 50) }
  function tick(): void {
    watch.stall = Math.max(watch.stall, performance.now() - last - 50)
    last = performance.now()
  }
  Object.assign(globalThis, { watch })
}

function endStallWatch(): number {
  const { watch } = globalThis as unknown as { watch: { stall: number; timer: number } }
  clearInterval(watch.timer)
  return watch.stall / 1000
}

/** Adds up each process's private resident memory. Electron's code, which they share, is counted once. */
function residentBytes(pids: number[]): number {
  let privateBytes = 0
  let codeBytes = 0
  for (const pid of pids) {
    const status = readFileSync(`/proc/${pid}/status`, 'utf8')
    const bytes = (field: string): number =>
      1024 * Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1])
    privateBytes += bytes('RssAnon') + bytes('RssShmem')
    codeBytes = Math.max(codeBytes, bytes('RssFile'))
  }
  return privateBytes + codeBytes
}

/** Times an action, and watches the app meanwhile. */
export async function measureLoad({ app, page }: Margin, action: () => Promise<unknown>): Promise<Load> {
  const pids = new Set<number>()
  const listProcesses = async (): Promise<void> => {
    const running = await app.evaluate(({ app }) => app.getAppMetrics().map(({ pid }) => pid))
    for (const pid of running) pids.add(pid)
  }
  await Promise.all([listProcesses(), app.evaluate(startStallWatch), page.evaluate(startStallWatch)])
  let peak = 0
  const sample = (): void => {
    peak = Math.max(peak, residentBytes([...pids].filter(isRunning)))
  }
  const timers =
    process.platform === 'linux' ? [setInterval(sample, 100), setInterval(listProcesses, 1000)] : []
  const started = performance.now()
  await action().finally(() => timers.forEach(clearInterval))
  const seconds = (performance.now() - started) / 1000
  const stalls = await Promise.all([app.evaluate(endStallWatch), page.evaluate(endStallWatch)])
  return { seconds, peakBytes: peak || null, stallSeconds: Math.max(...stalls) }
}

/** From now on the page's `longTasks` gathers the milliseconds of each task of 50 ms and more. */
export async function watchLongTasks({ page }: Margin): Promise<void> {
  await page.evaluate(`{
    window.longTasks = []
    new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: 'longtask' })
  }`)
}
