<script setup lang="ts">
// The Open button and the menu in one row of the table of saved models.
import { computed, ref } from 'vue'
import type { ModelSummary } from '#contract/models'
import { call } from '../bridge/client'
import { exportMenuItems } from '../export/model-actions'
import { useFit } from '../model-state/use-fit'
import { useDataset } from '../state/dataset'
import { deleteModel } from '../state/saved-models'
import LabelledField from '../ui/LabelledField.vue'
import MenuButton, { type MenuItem } from '../ui/MenuButton.vue'
import NameDialog from '../ui/NameDialog.vue'
import FitAgainDialog from '../update/FitAgainDialog.vue'
import { fitAgain } from '../update/fit-again'

const props = defineProps<{ model: ModelSummary }>()
const fit = useFit()
const dataset = useDataset()

/** The notes being edited, or null while the dialog is closed. */
const notes = ref<string | null>(null)

const choosingDataset = ref(false)

const items = computed((): MenuItem[] => [
  { label: 'Rename or add notes…', run: () => (notes.value = props.model.notes) },
  { label: 'Fit again on this data', run: () => fitAgain(props.model, dataset.value) },
  { label: 'Fit again on another dataset…', run: () => (choosingDataset.value = true) },
  ...exportMenuItems(props.model),
  { label: 'Delete', run: () => deleteModel(props.model) }
])

async function saveNameAndNotes(name: string): Promise<void> {
  await call('model.edit', { modelId: props.model.id, name, notes: notes.value ?? '' })
}
</script>

<template>
  <div class="row gap-4">
    <button
      class="button small"
      :aria-label="`Open ${model.name} in Fit`"
      title="Show it in Fit, as the start of a new fit"
      @click="fit.open(model)"
    >
      Open
    </button>
    <MenuButton class="small" :aria-label="`More for ${model.name}`" :items="items">⋯</MenuButton>
    <FitAgainDialog v-if="choosingDataset" :model @close="choosingDataset = false" />
    <NameDialog
      v-if="notes !== null"
      title="Name and notes"
      action="Save"
      :initial="model.name"
      @submit="saveNameAndNotes"
      @close="notes = null"
    >
      <LabelledField label="Notes">
        <textarea v-model="notes" class="input" rows="5" maxlength="10000" />
      </LabelledField>
    </NameDialog>
  </div>
</template>
