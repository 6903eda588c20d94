import { shallowRef } from 'vue'
import { defineDatasetStore } from './dataset'

/** The models that another part of the window has asked the Compare tab to tick. */
export const useComparing = defineDatasetStore('comparing', () => ({
  wanted: shallowRef<number[] | null>(null)
}))
