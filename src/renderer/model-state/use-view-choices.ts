import { ref, shallowRef, watch } from 'vue'
import type { Viewport } from '#core/numeric/axis'
import type { Opening } from '#core/view/opening'
import type { Slice, ViewKind } from '#core/view/picture'
import { useColumnRenames } from '../state/column-renames'
import { defineDatasetStore } from '../state/dataset'
import { remember } from '../state/remembered'
import { defaultLayers, type PictureLayers } from './picture-layers'
import { useFit } from './use-fit'

/**
 * The user's choices for the Fit tab's picture. If a choice is null or not valid for the model, the default in
 * `opening` is used.
 */
export interface ViewChoices {
  view: ViewKind | null
  axes: { x: string; y: string | null } | null
  slice: Slice | null
  /** The two classes to draw, for a model that has more. */
  pair: [string, string] | null
  /** The saved zooms, each with a key that identifies its axes. The most recent comes last. */
  zooms: [string, Viewport][]
  shown: PictureLayers
  /** Which panels beside the chart are open. */
  beside: Record<'Slice' | 'Loadings', boolean>
  /**
   * The initial view. `subject` identifies the target and features. The view is kept while they stay the same, so
   * that a refit does not move the picture.
   */
  opening: (Opening & { subject: string }) | null
}

/** The store for a dataset's picture choices. They persist across refits and restarts. */
export const useViewChoices = defineDatasetStore('views', (dataset) => {
  const chosen = shallowRef<ViewChoices>({
    view: null,
    axes: null,
    slice: null,
    pair: null,
    zooms: [],
    shown: defaultLayers,
    beside: { Slice: false, Loadings: false },
    opening: null
  })
  const restored = ref(false)

  function choose(change: Partial<ViewChoices>): void {
    chosen.value = { ...chosen.value, ...change }
  }

  // The panels beside the picture hide the score, so they are not reopened after a restart.
  const restore = ({ beside, ...others }: Partial<ViewChoices>): void => choose(others)
  void remember(`views-${dataset.value.id}`, () => chosen.value, restore).finally(
    () => (restored.value = true)
  )

  // Axis names must match the displayed model, not the dataset, because a saved model keeps the old name of a renamed
  // formula column.
  const fit = useFit(dataset.value)
  const renames = useColumnRenames(dataset.value)
  function followRenamedAxes(): void {
    const { axes } = chosen.value
    if (!axes || !fit.shown) return
    const { features } = fit.shown
    const x = renames.currentName(features, axes.x)
    const y = axes.y === null ? null : renames.currentName(features, axes.y)
    if (x !== axes.x || y !== axes.y) choose({ axes: { x, y } })
  }
  watch([() => fit.shown, restored], followRenamedAxes, { flush: 'sync' })

  return { chosen, restored, choose }
})

/** Returns the chosen pair if both of its names are among these classes, and there are more than two classes. */
export function pairAmong(classes: string[], pair: [string, string] | null): [string, string] | null {
  return classes.length > 2 && pair?.every((name) => classes.includes(name)) ? pair : null
}
