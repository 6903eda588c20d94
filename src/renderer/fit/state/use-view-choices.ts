import { defineStore } from 'pinia'
import { ref, shallowRef, type UnwrapNestedRefs } from 'vue'
import type { Viewport } from '#core/numeric/axis'
import type { Opening } from '#core/view/opening'
import type { Slice, ViewKind } from '#core/view/picture'
import { useDataset } from '../../state/dataset'
import { recall, remember } from '../../state/remembered'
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

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the store's type is inferred from it
function choicesStore(key: string) {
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

  void recall(key)
    .then((kept) => choose(kept ?? {}))
    .finally(() => {
      restored.value = true
      remember(key, chosen)
    })
  return { chosen, restored, choose }
}

/** They outlast refits and restarts. */
export function useViewChoices(): UnwrapNestedRefs<ReturnType<typeof choicesStore>> {
  const key = `views-${useDataset().value.id}`
  return defineStore(key, () => choicesStore(key))()
}

/** The chosen pair, if it is two of these classes and there are more. */
export function pairAmong(classes: string[], pair: [string, string] | null): [string, string] | null {
  return classes.length > 2 && pair?.every((name) => classes.includes(name)) ? pair : null
}
