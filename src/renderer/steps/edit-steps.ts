// The actions that change a dataset's steps. Each updates the fit settings to match, and offers an undo.
import type { DatasetSummary } from '#contract/library'
import type { StepEdit } from '#contract/steps'
import { among, without } from '#core/named'
import { quoted } from '#core/phrases'
import type { FitSettings } from '#core/settings/settings'
import { withSplitNames } from '#core/splits/split'
import { renamesBetweenNames } from '#core/steps/follow-renames'
import { columnsTiedToTarget, outcomeColumns } from '#core/table/lineage'
import type { Rename } from '#core/table/read-options'
import { useFit } from '../model-state/use-fit'
import { waitForSettingsForm } from '../model-state/wait-for-settings-form'
import { act, type ActionContext, type Confirmation } from '../state/actions'
import { useColumnRenames } from '../state/column-renames'
import { versionKey } from '../state/dataset'
import { useSelection } from '../state/selection'
import { useListing } from '../state/use-listing'
import { newestSummary } from '../update/fit-again'

export interface StepChange {
  /** The version that the user was looking at. */
  versionId: number
  edit: StepEdit
  /** What is being done and what was done, as in "Adding the step" and "Added the step". */
  doing: string
  done: string
  /** The columns that the change renames. */
  renames?: Rename[]
  /** If true, later steps that can no longer run are switched off. Otherwise such a change is refused. */
  switchesOff?: boolean
}

/** Renames a column wherever the settings name it. */
function withColumnRenamed(settings: FitSettings, { from, to }: Rename): FitSettings {
  const { target, features, transforms, split, weightBy, benefitBy, costBy, tuned } = settings
  const rename = (name: string): string => (name === from ? to : name)
  return {
    ...settings,
    weightBy: weightBy && rename(weightBy),
    benefitBy: benefitBy && rename(benefitBy),
    costBy: costBy && rename(costBy),
    target: rename(target),
    features: features.map(rename),
    transforms: transforms.map((transform) => ({ ...transform, column: rename(transform.column) })),
    split: withSplitNames(split, rename),
    // The record of a tuning search applies only if its target name matches. If it were lost, a tuned metric
    // would be presented as unbiased.
    tuned: tuned && { ...tuned, rows: { ...tuned.rows, target: rename(tuned.rows.target) } }
  }
}

/** Makes a new version, and waits until the window has taken it in. */
async function changeVersion(
  dataset: DatasetSummary,
  renames: Rename[],
  request: () => Promise<DatasetSummary>
): Promise<void> {
  const before = await newestSummary(dataset)
  const after = await useColumnRenames(dataset).recordDuring(renames, request)
  if (after.rowCount !== before.rowCount) useSelection(dataset).set([])
  await waitForSettingsForm(dataset)
}

/** An outcome becomes the target, and other new columns become features. Returns the words for what was done. */
function useNewColumns(dataset: DatasetSummary, added: string[], isFormula: boolean): string {
  const fit = useFit(dataset)
  if (!fit.settings || added.length === 0) return ''
  const { target, features } = fit.settings
  const outcomes = outcomeColumns(fit.columns)
  const newOutcome = among(outcomes, added).at(0)
  if (newOutcome !== undefined && !isFormula && (added.includes(target) || !outcomes.includes(target))) {
    if (target !== newOutcome) fit.change({ target: newOutcome })
    return `, and made ${quoted(newOutcome)} the target`
  }
  // The user wrote a formula in order to use it. A step's other columns are used if they are ordinary features.
  const excluded = fit.columns.filter(({ exclusion }) => exclusion !== null && !isFormula)
  const usable = without(added, [target, ...columnsTiedToTarget(fit.columns, target), ...excluded])
  if (without(usable, features).length > 0)
    fit.adaptToData({ features: [...new Set([...features, ...usable])] })
  return isFormula && usable.length > 0 ? ', and ticked it as a feature' : ''
}

export function editSteps(dataset: DatasetSummary, change: StepChange): Promise<void> {
  const { versionId, edit, doing, done, renames = [], switchesOff } = change
  const fit = useFit(dataset)
  const remedy = (remedied: object): Promise<void> => editSteps(dataset, { ...change, ...remedied })

  async function run({ call }: ActionContext): Promise<Confirmation> {
    const before = await newestSummary(dataset)
    const settingsBefore = fit.settings
    const columnsBefore = fit.columns
    await changeVersion(dataset, renames, () => call('steps.edit', { versionId, edit, switchesOff }))
    if (settingsBefore && renames.length > 0) fit.adopt(renames.reduce(withColumnRenamed, settingsBefore))
    const newNames = renames.map(({ to }) => to)
    const added = without(fit.columns, [...columnsBefore, ...newNames]).map(({ name }) => name)
    for (const name of [...added, ...newNames]) useColumnRenames(dataset).recordReuse(name)
    const isFormula = edit.type === 'put' && edit.step.kind === 'formula'
    const isSummary = edit.type === 'put' && edit.step.kind === 'summarise'
    const outcome = edit.type === 'put' && settingsBefore ? useNewColumns(dataset, added, isFormula) : ''
    if (edit.type === 'put' && !isSummary)
      useListing(dataset).wantedColumn = added.at(0) ?? newNames.at(0) ?? null
    return [`${done}${outcome}.`, { label: 'Undo', run: () => goBack(before, renames, settingsBefore) }]
  }

  return act({ key: versionKey(dataset.id), title: doing, remedy }, run)
}

/** Puts a dataset back as it was before a change, together with its settings. */
function goBack(before: DatasetSummary, renames: Rename[], settings: FitSettings | null): Promise<void> {
  const { id, name, versionId } = before
  return act({ key: versionKey(id), title: `Putting ${quoted(name)} back` }, async ({ call }) => {
    const reversed = renames.map(({ from, to }) => ({ from: to, to: from }))
    await changeVersion(before, reversed, () => call('dataset.revert', { versionId }))
    for (const { to } of reversed) useColumnRenames(before).recordReuse(to)
    if (settings) useFit(before).adopt(settings)
    return `${quoted(name)} is as it was.`
  })
}

/** Takes back the dataset's last change, however long ago it was made. `change` says what that was. */
export function undoLastChange(dataset: DatasetSummary, change: string): Promise<void> {
  const fit = useFit(dataset)
  return act({ key: versionKey(dataset.id), title: `Undoing ${change}` }, async ({ call }) => {
    const before = await newestSummary(dataset)
    const settings = fit.settings
    const oldNames = fit.columns.map(({ name }) => name)
    await changeVersion(dataset, [], () => call('dataset.undo', { datasetId: dataset.id }))
    const renames = renamesBetweenNames(
      oldNames,
      fit.columns.map(({ name }) => name)
    )
    if (settings && renames.length > 0) fit.adopt(renames.reduce(withColumnRenamed, settings))
    return [`Undid ${change}.`, { label: 'Redo', run: () => goBack(before, renames, settings) }]
  })
}
