// A hasty user, and the books that are kept of what they asked for.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { seededRandom } from '#core/numeric/random'
import { expect, type Margin, noiseCsv } from '../harness'
import { untilIdle } from '../harness/fit-tab'

/** A fit of the first is over at once, and one of the last lasts long enough to be cancelled. */
const ROWS = { small: 80, medium: 900, large: 9000 }
const names = Object.keys(ROWS) as (keyof typeof ROWS)[]
const TABS = ['Data', 'Explore', 'Fit', 'Fit', 'Fit', 'Fit', 'Fit', 'Compare', 'Predict']

interface FitTab {
  dataset: string
  kernel: string
  cost: number
  modelId: number | null
  dimmed: boolean
}

export class RandomActions {
  readonly counts: Record<string, number> = {}
  private readonly random: () => number
  private readonly ids = new Map<string, number>()
  private saves: FitTab[] = []
  private exports = 0
  /** Each C is new, so that it names the save that it belongs to. */
  private cost = 10

  constructor(
    private readonly margin: Margin,
    seed: number
  ) {
    this.random = seededRandom(seed)
  }

  async setUp(): Promise<void> {
    const { margin } = this
    for (const name of names)
      this.ids.set(name, (await margin.importFile(margin.file(`${name}.csv`, noiseCsv(ROWS[name], 3)))).id)
    await margin.page.evaluate(readFileSync(join(import.meta.dirname, 'page-actions.js'), 'utf8'))
    for (const name of names) {
      await this.show(name)
      await margin.page.getByRole('button', { name: 'Fit', exact: true }).click()
      await margin.page.locator('.picture [data-model]').waitFor({ timeout: 60_000 })
    }
  }

  async act(): Promise<void> {
    const { margin } = this
    const type = (enter: boolean) => this.user('type', 'C', String(++this.cost), enter)
    const click = async (...words: unknown[]) => (await this.user('leaveBox'), this.user('press', ...words))
    const actions: [name: string, weight: number, run: () => Promise<unknown>][] = [
      ['change C', 4, () => type(true)],
      ['type C', 1, () => type(false)],
      ['change the kernel', 2, () => click(this.pick(['Linear', 'RBF']))],
      ['fit', 2, () => (this.random() < 0.5 ? click('Fit', '.settings button') : margin.menu('Fit'))],
      ['save', 4, () => this.save()],
      ['cancel', 2, () => click('Cancel')],
      ['switch dataset', 2, () => this.chooseDataset(this.pick(names))],
      ['switch tab', 2, () => click(this.pick(TABS), '[role=tab]')],
      ['delete', 0.5, () => this.user('choose', `Actions for ${this.pick(names)}`, 'Delete')],
      ['undo', 1, () => margin.menu('Undo delete')],
      ['export', 2, () => this.export()],
      ['hesitate', 2, () => margin.page.waitForTimeout(500 * this.random())]
    ]
    let left = this.random() * actions.reduce((sum, [, weight]) => sum + weight, 0)
    const [name, , run] = actions.find(([, weight]) => (left -= weight) < 0)!
    this.count((await run()) === false ? 'had no control' : name)
  }

  async check(): Promise<void> {
    const { margin } = this
    await this.user('leaveBox')
    await untilIdle(margin)
    const toasts = await margin.page.evaluate<string[]>('user.toasts.splice(0)')
    await this.checkExports(toasts)
    while ((await margin.call('library.datasets', null)).length < names.length) {
      await margin.menu('Undo delete')
      await untilIdle(margin)
    }
    await this.checkSaves(toasts)
    for (const name of names) await this.checkShown(name)
  }

  private async save(): Promise<boolean> {
    // One step in the page, so that no deletion changes the dataset between the look and the press.
    const asked = await this.margin.page.evaluate<FitTab | null>(`(async () => {
      user.leaveBox()
      await Promise.resolve()
      const shown = user.fitTab()
      return shown && user.press('Save model') ? shown : null
    })()`)
    if (asked) this.saves.push(asked)
    return !!asked
  }

  private async export(): Promise<boolean> {
    const asked =
      this.random() < 0.5
        ? await this.user('choose', `Actions for ${this.pick(names)}`, 'Export as CSV…')
        : (await this.user('choose', 'Export model', 'Report as a web page…')) &&
          (await this.user('press', 'Export…'))
    if (asked) await this.margin.dialogs.save(this.margin.file(`export ${++this.exports}`))
    return asked
  }

  private async checkExports(toasts: string[]): Promise<void> {
    const written = toasts.flatMap((toast) => toast.match(/^Exported .* to “(.*)”\.$/)?.[1] ?? [])
    const failed = toasts.filter((toast) => /^Exporting .* (failed|was cancelled)\./.test(toast))
    for (const name of written) {
      expect(existsSync(this.margin.file(name)), name).toBe(true)
      const text = readFileSync(this.margin.file(name), 'utf8').trim()
      if (!text.endsWith('</html>')) expect(Object.values(ROWS)).toContain(text.split('\n').length - 1)
    }
    this.count('exports written', written.length)
    this.count('exports reported as not done', failed.length)
    const ended = this.counts['exports written'] + this.counts['exports reported as not done']
    expect(ended, toasts.join('\n')).toBe(this.exports)
  }

  private async checkSaves(toasts: string[]): Promise<void> {
    for (const { dataset, kernel, cost } of this.saves.splice(0)) {
      const models = await this.margin.call('model.list', { datasetId: this.ids.get(dataset)! })
      const saved = models.find(
        ({ settings }) => settings.cost === cost && settings.kernel === kernel.toLowerCase()
      )
      const title = `Saving the ${kernel} model with C = ${cost.toLocaleString('en-US')} for “${dataset}”`
      const reported = toasts.some((toast) => toast.toLowerCase().startsWith(title.toLowerCase()))
      expect(saved ? !saved.warmStarted : reported, `${title}\n${toasts.join('\n')}`).toBe(true)
      this.count(saved ? 'saves made' : 'saves reported as not done')
    }
  }

  private async checkShown(name: string): Promise<void> {
    const { margin } = this
    await this.show(name)
    const look = async (): Promise<string> => {
      const shown = await this.user<FitTab | null>('fitTab')
      if (shown?.dataset !== name || !shown.modelId) return 'not drawn'
      const model = await margin.call('model.find', { modelId: shown.modelId })
      const current =
        model?.settings.cost === shown.cost && model.settings.kernel === shown.kernel.toLowerCase()
      return shown.dimmed === current ? JSON.stringify([shown, model?.name]) : current ? 'current' : 'dimmed'
    }
    await expect.poll(look, { timeout: 60_000 }).toMatch(/^(current|dimmed)$/)
    this.count(`pictures found ${await look()}`)
  }

  private async show(name: string): Promise<void> {
    await this.margin.page.locator(`nav button[title=${name}]`).waitFor()
    await this.chooseDataset(name)
    await this.user('press', 'Fit', '[role=tab]')
  }

  private chooseDataset(name: string): Promise<unknown> {
    return this.margin.page.evaluate(
      `user.leaveBox(), document.querySelector('nav [title=${name}]')?.click()`
    )
  }

  private user<Value = boolean>(method: string, ...values: unknown[]): Promise<Value> {
    return this.margin.page.evaluate(`user.${method}(...${JSON.stringify(values)})`)
  }

  private pick<Item>(items: Item[]): Item {
    return items[Math.floor(this.random() * items.length)]
  }

  private count(name: string, more = 1): void {
    this.counts[name] = (this.counts[name] ?? 0) + more
  }
}
