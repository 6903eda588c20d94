import type { DatasetSummary } from '#contract/library'
import { quoted } from '#core/phrases'
import type { FitSettings } from '#core/settings/settings'
import { withSplitNames } from '#core/splits/split'
import { type Formula, columnsTiedToTarget } from '#core/table/table'
import { useListing } from '../state/use-listing'
import { waitForSettingsForm } from '../model-state/wait-for-settings-form'
import { useFit } from '../model-state/use-fit'
import { act } from '../state/actions'
import { useColumnRenames } from '../state/column-renames'
import { versionKey } from '../state/dataset'

/** Renames a column wherever the settings name it. */
function withColumnRenamed(settings: FitSettings, from: string, to: string): FitSettings {
  const { target, features, transforms, split, weightBy, tuned } = settings
  const rename = (name: string): string => (name === from ? to : name)
  return {
    ...settings,
    weightBy: weightBy && rename(weightBy),
    target: rename(target),
    features: features.map(rename),
    transforms: transforms.map((transform) => ({ ...transform, column: rename(transform.column) })),
    split: withSplitNames(split, rename),
    // The record of a tuning search applies only if its target name matches. If it were lost, a tuned metric
    // would be presented as unbiased.
    tuned: tuned && { ...tuned, rows: { ...tuned.rows, target: rename(tuned.rows.target) } }
  }
}

/** A change replaces one formula with another. `from` is null to add a column, and `to` is null to remove one. */
export interface FormulaChange {
  from: Formula | null
  to: Formula | null
}

interface Undo {
  /** The settings before the change that is being undone. */
  settings: FitSettings | null
}

function verbsFor({ from, to }: FormulaChange): { doing: string; done: string } {
  if (!to) return { doing: 'Removing', done: 'Removed' }
  if (!from) return { doing: 'Adding', done: 'Added' }
  return { doing: 'Changing', done: 'Changed' }
}

/**
 * Changes a computed column, updates the fit settings to match, and offers an undo. A new column becomes a
 * feature.
 */
export function editFormula(dataset: DatasetSummary, change: FormulaChange, undo?: Undo): Promise<void> {
  const { from, to } = change
  const fit = useFit(dataset)
  const listing = useListing(dataset)
  const renames = useColumnRenames(dataset)
  const name = quoted((to ?? from)?.name ?? '')
  const { doing, done } = verbsFor(change)
  const rename = from && to && from.name !== to.name ? { from: from.name, to: to.name } : null

  function updateSettings(column: string, settingsBefore: FitSettings): void {
    const isTiedToTarget = columnsTiedToTarget(fit.columns, settingsBefore.target).includes(column)
    const features = fit.settings?.features ?? []
    if (undo?.settings) fit.adopt(undo.settings)
    else if (rename) fit.adopt(withColumnRenamed(settingsBefore, rename.from, rename.to))
    else if (!from && !isTiedToTarget && !features.includes(column))
      fit.adaptToData({ features: [...features, column] })
  }

  return act({ key: versionKey(dataset.id), title: `${doing} the column ${name}` }, async ({ call }) => {
    const settingsBefore = fit.settings
    const edits = [{ formula: to, replaces: from?.name ?? null }]
    const edit = (): Promise<unknown> => call('formula.edit', { datasetId: dataset.id, edits })
    if (rename) await renames.recordDuring(rename, edit)
    else await edit()
    if (to) renames.recordReuse(to.name)
    await waitForSettingsForm(dataset)
    if (to && settingsBefore) {
      updateSettings(to.name, settingsBefore)
      listing.wantedColumn = to.name
    }

    const isNewFeature = !from && to && fit.settings?.features.includes(to.name)
    const message = isNewFeature
      ? `${done} the column ${name}, and ticked it as a feature.`
      : `${done} the column ${name}.`
    if (undo) return message
    const revert = (): Promise<void> =>
      editFormula(dataset, { from: to, to: from }, { settings: settingsBefore })
    return [message, { label: 'Undo', run: revert }]
  })
}
