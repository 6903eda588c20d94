// A hasty user, and the books that are kept of what they asked for.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { seededRandom } from '#core/numeric/random'
import { formatMetric } from '#presentation/metrics'
import { expect, type Margin } from '../harness'
import { untilIdle } from '../harness/fit-tab'
import {
  ExportChecks,
  type FileCheck,
  hasPredictions,
  hasRowCountAmong,
  isModelFileOf,
  isReportWith
} from './export-checks'
import { FigureChecks } from './figure-checks'
import type { Figures } from './figures'
import { Reference, unlessGone } from './reference'
import { overlappingCsv } from './tables'
import { Tally } from './tally'

/** A fit of the first is over at once, and the folds of the last take long enough to be cancelled. */
const ROWS = { small: 80, medium: 600, large: 6000 }
type Name = keyof typeof ROWS
const names = Object.keys(ROWS) as Name[]
const TABS = ['Data', 'Explore', 'Fit', 'Fit', 'Fit', 'Compare', 'Predict']
const PANELS = [
  'Overview',
  'Overview',
  'Performance',
  'Performance',
  'Threshold',
  'Worth',
  'Support vectors',
  'Solver'
]
const ORIGINS = ['file', 'holdout', 'crossValidation']
const ADDED_ROWS = 20

interface FitTab {
  dataset: Name
  kernel: string
  cost: number
  /** The model that is drawn. */
  modelId: number | null
  dimmed: boolean
  /** A notice says that the model is not that of these settings and this data. */
  noted: boolean
}

interface Action {
  name: string
  /** How many times it comes in each round of all actions. */
  times: number
  /** It asks for a new model, which may replace one that was opened. */
  edits?: boolean
  /** Returns false if the window had no control for it. */
  run(): Promise<unknown>
}

export class RandomActions {
  readonly tally = new Tally()
  private readonly random: () => number
  private readonly ids = new Map<Name, number>()
  private readonly exports: ExportChecks
  private reference!: Reference
  private figures!: FigureChecks
  /** What is left of the round. */
  private waiting: Action[] = []
  private saves: FitTab[] = []
  /** For each dataset, the saved model that was opened and must still be on show. */
  private readonly opened = new Map<string | null, number>()
  /** For each dataset, the worth of a success that was typed and must still be in its settings. */
  private readonly benefits = new Map<string | null, number>()
  /** It rises with each use, so that every C, stake, formula and added file is new. */
  private serial = 10
  private updates = 0

  constructor(
    private readonly margin: Margin,
    seed: number
  ) {
    this.random = seededRandom(seed)
    this.exports = new ExportChecks(margin, this.tally)
  }

  /** Gives each dataset a saved model, and a file to score. */
  async setUp(): Promise<void> {
    const { margin } = this
    for (const name of names) {
      const file = margin.file(`${name}.csv`, overlappingCsv(ROWS[name], ROWS[name]))
      this.ids.set(name, (await margin.importFile(file)).id)
    }
    const newRows = await margin.choose(margin.file('new.csv', overlappingCsv(30, 1)))
    this.reference = new Reference(margin, newRows)
    this.figures = new FigureChecks(this.reference, this.tally)
    for (const script of ['page-actions.js', 'page-figures.js'])
      await margin.page.evaluate(readFileSync(join(import.meta.dirname, script), 'utf8'))
    for (const name of names) {
      await this.show(name)
      await margin.page.getByRole('button', { name: 'Fit', exact: true }).click()
      await margin.page.locator('.picture [data-model]').waitFor({ timeout: 60_000 })
      await this.save()
    }
  }

  /** Does one thing, and checks what is on show right after it. */
  async act(): Promise<void> {
    if (this.waiting.length === 0)
      this.waiting = this.actions().flatMap((action) => Array<Action>(action.times).fill(action))
    const [action] = this.waiting.splice(Math.floor(this.random() * this.waiting.length), 1)
    const before = await this.user<string | null>('dataset')
    const outcome = await action.run()
    this.tally.add(outcome === false ? '(no control for the action)' : action.name)
    const figures = await this.look()
    // A deletion may have changed the dataset during the action.
    if (action.edits) for (const dataset of [before, figures.dataset]) this.opened.delete(dataset)
    await this.checkFigures(figures)
  }

  /** Lets all work end, and checks that nothing was lost. */
  async check(): Promise<void> {
    const { margin } = this
    await this.checkFigures(await this.look())
    for (const name of names) {
      await this.chooseDataset(name)
      await this.user('pressIn', 'footer', 'Stop')
    }
    await untilIdle(margin)
    const toasts = await margin.page.evaluate<string[]>('user.toasts.splice(0)')
    this.exports.check(toasts)
    while ((await margin.call('library.datasets', null)).length < names.length) {
      await margin.menu('Undo delete')
      await untilIdle(margin)
    }
    await this.checkSaves(toasts)
    for (const name of names) await this.checkSettled(name)
  }

  private actions(): Action[] {
    const { margin } = this
    return [
      { name: 'change C', times: 4, edits: true, run: () => this.typeCost({ enter: true }) },
      { name: 'type C', times: 1, edits: true, run: () => this.typeCost({ enter: false }) },
      {
        name: 'change the kernel',
        times: 2,
        edits: true,
        run: () => this.pressInFit(this.pick(['Linear', 'RBF']))
      },
      { name: 'fit', times: 1, edits: true, run: () => this.pressInFit('Fit') },
      { name: 'fit from the menu', times: 1, edits: true, run: () => margin.menu('Fit') },
      { name: 'set the threshold', times: 2, edits: true, run: () => this.setThreshold() },
      { name: 'type stakes', times: 2, edits: true, run: () => this.typeStakes() },
      { name: 'start a search', times: 2, edits: true, run: () => this.pressInFit('Find the best model') },
      { name: 'stop a search', times: 1, run: () => this.user('pressIn', 'footer', 'Stop') },
      { name: 'use a winner', times: 1, edits: true, run: () => this.pressInFit('Use the best model') },
      { name: 'save', times: 4, run: () => this.save() },
      { name: 'open a saved model', times: 3, run: () => this.open() },
      { name: 'update', times: 1, run: () => this.update() },
      { name: 'retype', times: 1, run: () => this.retype() },
      { name: 'edit a formula', times: 1, run: () => this.editFormula() },
      { name: 'choose rows to score', times: 2, run: () => this.chooseRows() },
      { name: 'choose a model to score with', times: 2, run: () => this.selectInPredict('Model') },
      { name: 'change the reasons', times: 1, run: () => this.selectInPredict('Reasons for each row') },
      { name: 'cancel', times: 2, run: () => this.user('cancelIn', 'body', 400) },
      { name: 'cancel the folds', times: 1, edits: true, run: () => this.cancelFolds() },
      { name: 'cancel a scoring', times: 1, run: () => this.cancelScoring() },
      { name: 'switch dataset', times: 3, run: () => this.chooseDataset(this.pick(names)) },
      { name: 'switch tab', times: 2, run: () => this.user('showTab', this.pick(TABS)) },
      { name: 'switch panel', times: 2, run: () => this.showPanel(this.pick(PANELS)) },
      { name: 'delete', times: 1, run: () => this.delete(this.pick(names)) },
      { name: 'undo', times: 2, run: () => margin.menu('Undo delete') },
      { name: 'export a dataset', times: 1, run: () => this.exportDataset(this.pick(names)) },
      { name: 'export a model', times: 2, run: () => this.exportModel() },
      { name: 'export predictions', times: 2, run: () => this.exportPredictions() },
      { name: 'hesitate', times: 3, run: () => margin.page.waitForTimeout(700 * this.random()) }
    ]
  }

  /** No search tries such a C, so it names the save or the change that it belongs to. */
  private async typeCost({ enter }: { enter: boolean }): Promise<boolean> {
    await this.user('showTab', 'Fit')
    return this.user('type', 'C', `${1 + (++this.serial % 20)}.${this.serial % 100}7`, enter)
  }

  private async pressInFit(name: string): Promise<boolean> {
    await this.user('showTab', 'Fit')
    return this.user('pressIn', '.settings, .results', name)
  }

  private async showPanel(name: string): Promise<boolean> {
    await this.user('showTab', 'Fit')
    return this.user('showTab', name)
  }

  private async setThreshold(): Promise<boolean> {
    await this.showPanel('Threshold')
    return this.user('pressSoon', 'Best F1')
  }

  private async cancelFolds(): Promise<boolean> {
    await this.chooseDataset('large')
    await this.showPanel('Performance')
    await this.typeCost({ enter: true })
    return this.user('cancelIn', '[aria-label^=Cross-validated]', 3000)
  }

  /** It then tries to export, which must not write the rows of the model before. */
  private async cancelScoring(): Promise<boolean> {
    await this.chooseDataset('large')
    await this.user('showTab', 'Predict')
    await this.user('chooseOrigin', 'crossValidation')
    await this.user('waitForPredictions')
    await this.user('select', 'Model', this.random())
    if (!(await this.user('cancelIn', '.predict', 1000))) return false
    await this.exportPredictions()
    return true
  }

  private async typeStakes(): Promise<boolean> {
    await this.showPanel('Worth')
    const benefit = ++this.serial
    const dataset = await this.user<string | false>('type', 'A success is worth', String(benefit), true)
    if (dataset) this.benefits.set(dataset, benefit)
    return dataset !== false
  }

  private async save(): Promise<boolean> {
    await this.user('showTab', 'Fit')
    const asked = await this.user<FitTab | null>('save')
    if (asked) this.saves.push(asked)
    return !!asked
  }

  private async open(): Promise<boolean> {
    await this.user('showTab', 'Compare')
    const opened = await this.user<{ dataset: string; modelId: number } | null>('open', this.random())
    if (!opened) return false
    this.opened.set(opened.dataset, opened.modelId)
    this.benefits.delete(opened.dataset)
    return true
  }

  private async update(): Promise<boolean> {
    const path = this.margin.file(`more ${++this.serial}.csv`, overlappingCsv(ADDED_ROWS, this.serial))
    await this.user('showTab', 'Data')
    if (!(await this.user('pressSoon', 'Update from a file…'))) return false
    await this.margin.dialogs.open(path)
    this.updates++
    return this.user('addRows')
  }

  private async retype(): Promise<boolean> {
    await this.user('showTab', 'Data')
    return this.user('retype', 'grade')
  }

  private async editFormula(): Promise<boolean> {
    await this.user('showTab', 'Data')
    return this.user('writeFormula', 'mix', `[width] * [height] + ${++this.serial} * [width]`)
  }

  private async chooseRows(): Promise<boolean> {
    await this.user('showTab', 'Predict')
    if (!(await this.user('chooseOrigin', this.pick(ORIGINS)))) return false
    if (await this.user('pressIn', '.predict', 'Choose a file…'))
      await this.margin.dialogs.open(this.margin.file('new.csv'))
    return true
  }

  private async selectInPredict(label: string): Promise<boolean> {
    await this.showPredictions()
    return this.user('select', label, this.random())
  }

  /** Goes to Predict, and chooses rows if it has none. */
  private async showPredictions(): Promise<void> {
    await this.user('showTab', 'Predict')
    if (!(await this.user('hasRowsToScore'))) await this.chooseRows()
  }

  private delete(name: Name): Promise<boolean> {
    // What was done a moment before the deletion need not have been stored.
    this.benefits.delete(name)
    this.opened.delete(name)
    return this.user('choose', `Actions for ${name}`, 'Delete')
  }

  private async exportDataset(name: Name): Promise<boolean> {
    if (!(await this.user('choose', `Actions for ${name}`, 'Export as CSV…'))) return false
    const counts = Array.from({ length: this.updates + 1 }, (_, updates) => ROWS[name] + updates * ADDED_ROWS)
    await this.exports.answer(hasRowCountAmong(counts))
    return true
  }

  private async exportModel(): Promise<boolean> {
    const isReport = this.random() < 0.3
    await this.user('showTab', this.pick(['Fit', 'Fit', 'Predict']))
    const item = isReport ? 'Report as a web page…' : 'Model file…'
    const shown = await this.user<Figures | null>('chooseAndLook', 'Export model', item)
    const modelId = (shown?.fit ?? shown?.predict)?.modelId
    if (!modelId || !(await this.user('pressSoon', 'Export…'))) return false
    const check = isReport ? this.isReportOn(modelId) : this.reference.model(modelId).then(isModelFileOf)
    await this.exports.answer(await unlessGone(check))
    return true
  }

  private async isReportOn(modelId: number): Promise<FileCheck> {
    const { fingerprint } = await this.reference.model(modelId)
    const scores = (await this.reference.result('scores.source', { modelId, source: 'holdout' }))!
    return isReportWith([fingerprint.slice(0, 8), formatMetric(scores.goal, scores[scores.goal])])
  }

  private async exportPredictions(): Promise<boolean> {
    await this.showPredictions()
    const shown = await this.user<Figures | null>('chooseAndLook', 'Export predictions ▾', 'CSV…')
    if (!shown?.predict) return false
    await this.exports.answer(
      await unlessGone(this.reference.predictions(shown.predict).then(hasPredictions))
    )
    return true
  }

  private async checkFigures(figures: Figures): Promise<void> {
    await this.figures.check(figures)
    const { dataset, fit } = figures
    if (!fit) return
    if (this.opened.has(dataset)) {
      expect(fit.modelId, 'The model that was opened must stay on show').toBe(this.opened.get(dataset))
      this.tally.add('checked: opened model')
    }
    if (fit.search?.includes('This is the best of')) {
      const model = await unlessGone(this.reference.model(fit.modelId))
      expect(String(model?.settings.cost), 'A typed C is no candidate of the search').not.toMatch(/\.\d+7$/)
      this.tally.add('checked: candidate')
    }
  }

  private async checkSaves(toasts: string[]): Promise<void> {
    for (const { dataset, kernel, cost } of this.saves.splice(0)) {
      const models = await this.margin.call('model.list', { datasetId: this.ids.get(dataset)! })
      const saved = models.find(
        ({ settings }) => settings.cost === cost && settings.kernel === kernel.toLowerCase()
      )
      const title = new RegExp(`^Saving the ${kernel} model .* for “${dataset}”`, 'i')
      const reported = toasts.some((toast) => title.test(toast))
      // Saving fits again from a cold start, unless the user has stopped the fit.
      const isKept = saved && (!saved.warmStarted || saved.status.verdict === 'unfinished')
      expect(saved ? isKept : reported, `${title}, C = ${cost}\n${toasts.join('\n')}`).toBe(true)
      this.tally.add(saved ? 'saves made' : 'saves reported as not done')
    }
  }

  /** In the end the model is drawn, and either it is that of the form or the window says that it is not. */
  private async checkSettled(name: Name): Promise<void> {
    const { margin } = this
    await this.show(name)
    const stateOfModel = async (): Promise<string> => {
      await this.showPanel('Overview')
      await this.user('pressIn', '.picture, .tab-waiting', 'Start again')
      const shown = await this.user<FitTab | null>('fitTab')
      if (shown?.dataset !== name || !shown.modelId) return 'not drawn'
      if (shown.noted) return 'marked as earlier'
      const model = await margin.call('model.find', { modelId: shown.modelId })
      const isCurrent =
        model?.settings.cost === shown.cost && model.settings.kernel === shown.kernel.toLowerCase()
      return isCurrent && !shown.dimmed ? 'current' : JSON.stringify([shown, model?.name])
    }
    await expect.poll(stateOfModel, { timeout: 60_000 }).toMatch(/^(current|marked as earlier)$/)
    this.tally.add(`models found ${await stateOfModel()}`)
    await this.checkFigures(await this.look())
    if (this.benefits.has(name)) {
      const stored = await margin.call('state.read', { key: `fit-${this.ids.get(name)}` })
      expect(stored, 'Typed stakes must be kept').toMatchObject({
        settings: { benefit: this.benefits.get(name) }
      })
      this.tally.add('checked: stakes kept')
    }
  }

  private look(): Promise<Figures> {
    return this.margin.page.evaluate('figures()')
  }

  private async show(name: Name): Promise<void> {
    await this.margin.page.locator(`nav button[title=${name}]`).waitFor()
    await this.chooseDataset(name)
    await this.user('showTab', 'Fit')
  }

  private chooseDataset(name: Name): Promise<unknown> {
    return this.user('chooseDataset', name)
  }

  private user<Value = boolean>(method: string, ...values: unknown[]): Promise<Value> {
    return this.margin.page.evaluate(`user.${method}(...${JSON.stringify(values)})`)
  }

  private pick<Item>(items: Item[]): Item {
    return items[Math.floor(this.random() * items.length)]
  }
}
