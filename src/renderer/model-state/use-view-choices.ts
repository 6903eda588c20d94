import { ref, shallowRef } from 'vue'
import type { Viewport } from '#core/numeric/axis'
import type { Opening } from '#core/view/opening'
import type { Slice, ViewKind } from '#core/view/picture'
import { defineDatasetStore } from '../state/dataset'
import { remember } from '../state/remembered'
import { everything, type Shown } from './shown'

/** What the user chose. Where that is null, or no longer suits the model, its opening decides. */
export interface ViewChoices {
  view: ViewKind | null
  axes: { x: string; y: string | null } | null
  slice: Slice | null
  pair: [string, string] | null
  /** The latest last, each under the name of its axes. */
  zooms: [string, Viewport][]
  shown: Shown
  /** Which panels beside the chart are open. */
  beside: Record<'Slice' | 'Loadings', boolean>
  /** Kept for as long as the target and features are the same, so that a refit never moves the picture. */
  opening: (Opening & { subject: string }) | null
}

/** In a narrower window they start closed, to leave the plot its room. */
const ROOM_FOR_LOADINGS = 1300

/** A dataset's choices of picture. They outlast refits and restarts. */
export const useViewChoices = defineDatasetStore('views', (dataset) => {
  const chosen = shallowRef<ViewChoices>({
    view: null,
    axes: null,
    slice: null,
    pair: null,
    zooms: [],
    shown: everything,
    beside: { Slice: false, Loadings: window.innerWidth >= ROOM_FOR_LOADINGS },
    opening: null
  })
  const restored = ref(false)

  function choose(change: Partial<ViewChoices>): void {
    chosen.value = { ...chosen.value, ...change }
  }

  void remember(`views-${dataset.value.id}`, () => chosen.value, choose).finally(
    () => (restored.value = true)
  )
  return { chosen, restored, choose }
})

/** The chosen pair, if it is two of these classes and there are more. */
export function pairAmong(classes: string[], pair: [string, string] | null): [string, string] | null {
  return classes.length > 2 && pair?.every((name) => classes.includes(name)) ? pair : null
}
