import { computed, ref, shallowRef, watch } from 'vue'
import type { Input } from '#contract/index'
import type { HoldoutSettings } from '#core/explore/explored-rows'
import { counted, formatCount } from '#core/phrases'
import { settingsAffecting, type FitSettings, pickSettings } from '#core/settings/settings'
import { splitColumn } from '#core/splits/split'
import { useFit } from '../model-state/use-fit'
import { useColumnRenames } from '../state/column-renames'
import { defineDatasetStore } from '../state/dataset'
import { useLibrary } from '../state/library'
import { toast } from '../state/toasts'
import { needsTarget } from '#core/tasks/by-task'

export type ExploreView = 'overview' | 'distribution' | 'scatter' | 'correlations'
type RowsToExplore = Input<'explore.findings'>

export const useExplore = defineDatasetStore('explore', (dataset) => {
  const fit = useFit(dataset.value)
  const view = ref<ExploreView>('overview')
  /**
   * The column and the pair of columns (`plane`) that the user chose to view. While they are null, the views
   * show the columns most relevant to the target.
   */
  const column = ref<string | null>(null)
  const plane = shallowRef<[string, string] | null>(null)
  const byTarget = ref(true)

  const renames = useColumnRenames(dataset.value)
  watch(
    () => fit.columns,
    (columns) => {
      if (column.value !== null) column.value = renames.currentName(columns, column.value)
      if (!plane.value) return
      const [x, y] = plane.value.map((name) => renames.currentName(columns, name))
      if (x !== plane.value[0] || y !== plane.value[1]) plane.value = [x, y]
    },
    { flush: 'sync' }
  )

  /**
   * The settings that determine the training rows. Null if there is no target, or if it cannot be predicted.
   */
  const training = computed((): HoldoutSettings | null =>
    fit.settings && !fit.target.failure && needsTarget(fit.settings)
      ? pickSettings(fit.settings, [...settingsAffecting('target', 'holdout'), 'positive'])
      : null
  )

  /** The request fields that select a view's default rows: the training rows if there is a target. */
  const rows = computed((): RowsToExplore => ({
    versionId: dataset.value.versionId,
    training: training.value
  }))

  /**
   * Selects the rows for a chart of these columns. It uses only the training rows if it is split by the
   * target, or plots the target against another column. Otherwise it uses all rows.
   */
  function rowsFor(columns: string[]): RowsToExplore {
    const withTarget = columns.length > 1 && columns.includes(training.value?.target ?? '')
    return byTarget.value || withTarget ? rows.value : { ...rows.value, training: null }
  }

  function showColumn(name: string): void {
    column.value = name
    view.value = 'distribution'
  }

  function showPlane(columns: [string, string]): void {
    plane.value = columns
    view.value = 'scatter'
  }

  /** Opens the Fit tab with these features. `description` names them in the toast. */
  function sendToFit(choice: Pick<FitSettings, 'features' | 'select'>, description: string): void {
    if (!fit.settings) return
    const { features, select, split } = fit.settings
    useLibrary().tab = 'fit'
    void fit.apply({
      ...choice,
      features: choice.features.filter((name) => name !== splitColumn(split))
    })
    toast(`The features are now ${description}.`, {
      label: 'Undo',
      run: () => fit.apply({ features, select })
    })
  }

  return { view, column, plane, byTarget, training, rows, rowsFor, showColumn, showPlane, sendToFit }
})

/** Describes the rows behind a chart, as in "All 120 training rows" or "A sample of 5,000 of the 16,000 rows". */
export function describeRows(sampleSize: number, total: number, areTrainingRows: boolean): string {
  const rows = counted(total, areTrainingRows ? 'training row' : 'row')
  return sampleSize < total ? `A sample of ${formatCount(sampleSize)} of the ${rows}` : `All ${rows}`
}
