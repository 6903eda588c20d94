import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, sample, test, type Margin } from '../harness'

const FITS = 200
const MiB = 1 << 20

async function measure(margin: Margin) {
  const devtools = await margin.app.context().newCDPSession(margin.page)
  await devtools.send('HeapProfiler.collectGarbage')
  const { usedSize } = await devtools.send('Runtime.getHeapUsage')
  const { nodes, jsEventListeners } = await devtools.send('Memory.getDOMCounters')
  await devtools.detach()
  const metrics = await margin.app.evaluate(({ app }) => app.getAppMetrics())
  const jobs = metrics.filter(({ name }) => name === 'Margin job')
  const main = metrics.filter(({ type }) => type === 'Browser')
  const most = (processes: typeof metrics, of: (process: (typeof metrics)[0]) => number) =>
    Math.max(...processes.map(of))
  const memory = ({ memory }: (typeof metrics)[0]) => memory.workingSetSize / 1024
  const entries =
    (folder: string) =>
    ({ pid }: { pid: number }) =>
      readdirSync(`/proc/${pid}/${folder}`).length
  const library = join(margin.dataFolder, 'library.sqlite')
  return {
    jobProcesses: jobs.length,
    jobMiB: most(jobs, memory),
    jobHandles: most(jobs, entries('fd')),
    jobThreads: most(jobs, entries('task')),
    mainMiB: most(main, memory),
    mainHandles: most(main, entries('fd')),
    pageMiB: usedSize / MiB,
    pageNodes: nodes,
    pageListeners: jsEventListeners,
    libraryMiB: statSync(library).size / MiB
  }
}

/**
 * Presses Fit, and waits for the fit, so many times. It runs in the page, as a round trip for each would take longer
 * than the fit.
 */
function fitRepeatedly(margin: Margin, times: number) {
  return margin.page.evaluate(async (times) => {
    const latest = async () =>
      [...(await (window as any).margin.call(2e9, 'state.read', new Set([{ key: 'fit-1' }])))][0].value
        ?.modelId
    const button = () =>
      [...document.querySelectorAll<HTMLElement>('button:not([role=tab])')].find(
        (button) => button.innerText === 'Fit'
      )!
    for (let fit = 0; fit < times; fit++) {
      const before = await latest()
      button().click()
      while ((await latest()) === before) await new Promise((resolve) => setTimeout(resolve, 5))
    }
    return latest()
  }, times)
}

test(`${FITS} fits in a row leave memory, processes and handles flat`, async ({ margin }) => {
  test.skip(process.platform !== 'linux', 'It counts handles in /proc.')
  test.setTimeout(400_000)
  await margin.importFile(sample('iris-sepals.csv'))
  await margin.page.getByRole('tab', { name: 'Fit' }).click()
  await expect(margin.page.getByRole('button', { name: 'Fit', exact: true })).toBeEnabled()
  await fitRepeatedly(margin, FITS / 4)
  const warm = await measure(margin)
  expect(await fitRepeatedly(margin, (FITS * 3) / 4)).toBe(FITS)
  const last = await measure(margin)
  console.table({ [`after ${FITS / 4}`]: warm, [`after ${FITS}`]: last })

  // The counts are below the 150 that one leak for each fit would add. Memory may swing with the collector.
  const allowed: typeof warm = {
    jobProcesses: 3,
    jobMiB: 80,
    jobHandles: 20,
    jobThreads: 8,
    mainMiB: 50,
    mainHandles: 40,
    pageMiB: 4,
    pageNodes: 140,
    pageListeners: 100,
    libraryMiB: 3
  }
  for (const name of Object.keys(allowed) as (keyof typeof warm)[]) {
    expect.soft(last[name] - warm[name], name).toBeLessThanOrEqual(allowed[name])
  }
})
