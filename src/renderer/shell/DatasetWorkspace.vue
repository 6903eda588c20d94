<script setup lang="ts">
// The tabs of one dataset. It provides the dataset to every component inside them.
import { computed, toRef } from 'vue'
import type { DatasetSummary } from '#contract/library'
import { counted } from '#core/phrases'
import { onCommand } from '../bridge/client'
import SaveModelButton from '../fit/SaveModelButton.vue'
import { useFit } from '../model-state/use-fit'
import { provideDataset } from '../state/dataset'
import { useLibrary } from '../state/library'
import { useSelection } from '../state/selection'
import { usePreparing } from '../steps/use-preparing'
import TransformsDialog from '../transforms/TransformsDialog.vue'
import HelpLink from '../ui/HelpLink.vue'
import { provideNames } from '../ui/names'
import TabStrip from '../ui/TabStrip.vue'
import { datasetTabs } from './tabs'

const props = defineProps<{ dataset: DatasetSummary }>()
provideDataset(toRef(props, 'dataset'))

const library = useLibrary()
const selection = useSelection(props.dataset)
const fit = useFit(props.dataset)
const preparing = usePreparing(props.dataset)
const tab = computed(() => datasetTabs.find(({ value }) => value === library.tab) ?? datasetTabs[0])

provideNames(() => [...fit.columns, ...(fit.target.value?.classes ?? [])].map(({ name }) => name))

const selectionSummary = computed(() => {
  const selected = `${counted(selection.rows.length, 'row')} selected`
  return selection.origin ? `${selected}: ${selection.origin}` : selected
})
const isSelectionListed = computed(() => library.tab === 'data' && selection.isolated)
const canExplainRow = computed(() => selection.single !== null && fit.shown !== null)

function explainRow(): void {
  library.tab = 'fit'
  fit.panel = 'why'
}

onCommand('fit', () => {
  library.tab = 'fit'
  void fit.run()
})
</script>

<template>
  <TabStrip v-model="library.tab" class="grow" label="Steps" underlined :choices="datasetTabs">
    <template #actions>
      <div class="row push">
        <div v-if="selection.rows.length > 0" class="chip row small" role="group" aria-label="Selection">
          <span class="truncate">{{ selectionSummary }}</span>
          <button v-if="!isSelectionListed" class="link" @click="selection.showInData()">Show rows</button>
          <button v-if="canExplainRow" class="link" @click="explainRow">Why this prediction?</button>
          <button class="link" @click="selection.set([])">Clear</button>
        </div>
        <SaveModelButton />
        <HelpLink v-if="tab.help" :page="tab.help" :topic="`the ${tab.label} tab`" />
      </div>
    </template>
    <KeepAlive><component :is="tab.view" /></KeepAlive>
    <TransformsDialog
      v-if="preparing.isTransforming && fit.settings"
      :settings="fit.settings"
      @close="preparing.isTransforming = false"
    />
  </TabStrip>
</template>
