import { join } from 'node:path'
import { expect, type Margin } from '../harness'
import { untilIdle } from '../harness/fit-tab'
import type { Look } from '../harness/margin'

/** Text has the least room in the smallest window. `TOUR_PICTURES=folder` also saves each screen in all four looks. */
const SMALLEST: Look = { width: 1100, height: 640, scheme: 'light' }
const LAPTOP: Look = { width: 1366, height: 728, scheme: 'light' }
const picturesFolder = process.env.TOUR_PICTURES
const looks: Look[] = picturesFolder
  ? [LAPTOP, { ...LAPTOP, scheme: 'dark' }, { ...SMALLEST, scheme: 'dark' }, SMALLEST]
  : [SMALLEST]

/** Makes the window record what it draws. It takes effect when the page is next loaded. */
export async function startTour(margin: Margin): Promise<void> {
  await margin.page.addInitScript({ path: join(import.meta.dirname, 'page-legibility.js') })
  await margin.page.reload()
  await margin.look(SMALLEST)
}

/** Scrolls through each pane that scrolls, since a chart is drawn only once it is in view, and along each table. */
function findIllegibleText(margin: Margin): Promise<string[]> {
  return margin.page.evaluate(async () => {
    const { document, findIllegible, requestAnimationFrame } = globalThis as any
    const nextFrames = async () => {
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame)
    }
    await nextFrames()
    const faults = findIllegible()
    for (const pane of document.querySelectorAll('.scrolls:has(canvas)')) {
      for (let top = pane.clientHeight; top < pane.scrollHeight; top += pane.clientHeight) {
        pane.scrollTo({ top })
        await nextFrames()
        faults.push(...findIllegible())
      }
      pane.scrollTo({ top: 0 })
    }
    for (const grid of document.querySelectorAll('[role=grid]')) {
      for (const left of [45, 190, 0]) {
        grid.scrollTo({ left })
        await nextFrames()
        faults.push(...findIllegible())
      }
    }
    return [...new Set<string>(faults)]
  })
}

/** Waits for the screen to be complete, and expects all its text to be legible. The tour goes on after a fault. */
export async function visit(margin: Margin, screen: string): Promise<void> {
  await untilIdle(margin)
  for (const look of looks) {
    if (picturesFolder)
      await margin.screenshot(join(picturesFolder, `${screen}-${look.width}-${look.scheme}.png`), look)
    if (look.scheme === 'light')
      expect.soft(await findIllegibleText(margin), `${screen} at ${look.width}`).toEqual([])
  }
}
