import type { Component } from 'vue'
import type { Tab } from '#contract/app'
import FitTab from '../fit/FitTab.vue'

/** In the order of the work. Each view fills the space under the tabs. */
export const datasetTabs: { value: Tab; label: string; view: Component }[] = [
  { value: 'fit', label: 'Fit', view: FitTab }
]
