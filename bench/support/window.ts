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

export interface Strain {
  seconds: number
  /** The most memory that all the app's processes held together. Null except on Linux. */
  peakBytes: number | null
  /** The longest that the main process or the page left a 50 ms timer waiting. */
  stallSeconds: number
}

/** These two run within the app. */
function startWatch(): void {
  let last = performance.now()
  const watch = { stall: 0, timer: setInterval(tick, 50) }
  function tick(): void {
    watch.stall = Math.max(watch.stall, performance.now() - last - 50)
    last = performance.now()
  }
  Object.assign(globalThis, { watch })
}

function endWatch(): number {
  const { watch } = globalThis as unknown as { watch: { stall: number; timer: number } }
  clearInterval(watch.timer)
  return watch.stall / 1000
}

/** Each process's own resident memory, and Electron's code, which they share, once. */
function residentBytes(pids: number[]): number {
  let own = 0
  let code = 0
  for (const pid of pids) {
    const status = readFileSync(`/proc/${pid}/status`, 'utf8')
    const bytes = (field: string): number =>
      1024 * Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1])
    own += bytes('RssAnon') + bytes('RssShmem')
    code = Math.max(code, bytes('RssFile'))
  }
  return own + code
}

/** Times an action, and watches the app meanwhile. */
export async function strainOf({ app, page }: Margin, action: () => Promise<unknown>): Promise<Strain> {
  const pids = new Set<number>()
  const listProcesses = async (): Promise<void> => {
    const running = await app.evaluate(({ app }) => app.getAppMetrics().map(({ pid }) => pid))
    for (const pid of running) pids.add(pid)
  }
  await Promise.all([listProcesses(), app.evaluate(startWatch), page.evaluate(startWatch)])
  let peak = 0
  const sample = (): number => (peak = Math.max(peak, residentBytes([...pids].filter(isRunning))))
  const timers =
    process.platform === 'linux' ? [setInterval(sample, 100), setInterval(listProcesses, 1000)] : []
  const started = performance.now()
  await action().finally(() => timers.forEach(clearInterval))
  const seconds = (performance.now() - started) / 1000
  const stalls = await Promise.all([app.evaluate(endWatch), page.evaluate(endWatch)])
  return { seconds, peakBytes: peak || null, stallSeconds: Math.max(...stalls) }
}

/** From now on the page's `longTasks` gathers the milliseconds of each task of 50 ms and more. */
export async function watchLongTasks({ page }: Margin): Promise<void> {
  await page.evaluate(`{
    window.longTasks = []
    new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: 'longtask' })
  }`)
}
