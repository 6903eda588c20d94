import type { Component } from 'vue'
import type { Tab } from '#contract/app'
import CompareTab from '../compare/CompareTab.vue'
import DataTab from '../data/DataTab.vue'
import ExploreTab from '../explore/ExploreTab.vue'
import FitTab from '../fit/FitTab.vue'
import PredictTab from '../predict/PredictTab.vue'

/**
 * A dataset's tabs, in the order of the work. Each view fills the space under the tabs. `help` is its page of the
 * manual. Fit has none, because each of its panels has its own.
 */
export const datasetTabs: { value: Tab; label: string; view: Component; help?: string }[] = [
  { value: 'data', label: 'Data', view: DataTab, help: 'reference/steps' },
  { value: 'explore', label: 'Explore', view: ExploreTab, help: 'reference/exploring' },
  { value: 'fit', label: 'Fit', view: FitTab },
  { value: 'compare', label: 'Compare', view: CompareTab, help: 'reference/scores#compare' },
  { value: 'predict', label: 'Predict', view: PredictTab, help: 'reference/predictions' }
]
