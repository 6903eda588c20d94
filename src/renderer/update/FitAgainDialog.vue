<script setup lang="ts">
// Lets the user choose a dataset on which to fit a model again, with the same settings and formulas.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { useQuery } from '../bridge/use-request'
import { useLibrary } from '../state/library'
import { useChoice } from '../ui/choice'
import ModalDialog from '../ui/ModalDialog.vue'
import NoticeBox from '../ui/NoticeBox.vue'
import SelectField from '../ui/SelectField.vue'
import { fitAgain } from './fit-again'

const props = defineProps<{ model: ModelSummary }>()
const emit = defineEmits<{ close: [] }>()
const library = useLibrary()

const choices = computed(() => library.datasets.map(({ id, name }) => ({ value: id, label: name })))
const datasetId = useChoice<number | null>((chosen) => chosen ?? library.datasets.at(-1)?.id ?? null)
const dataset = computed(() => library.datasets.find(({ id }) => id === datasetId.value))
const recipe = useQuery(
  'update.recipe',
  () => dataset.value && { modelId: props.model.id, versionId: dataset.value.versionId }
)

function fit(): void {
  if (dataset.value) void fitAgain(props.model, dataset.value)
  emit('close')
}
</script>

<template>
  <ModalDialog title="Fit again" dismiss="Cancel" @close="$emit('close')">
    <p class="muted">
      Repeats this model’s formulas, transforms and settings on a dataset. This model stays as it is.
    </p>
    <SelectField v-if="dataset" v-model="datasetId" label="Dataset" :choices />
    <NoticeBox v-else tone="info" message="The library has no datasets. Import one first." />
    <NoticeBox v-if="recipe.failure" class="small" :message="recipe.failure.message" />
    <template #actions>
      <button class="button primary" :disabled="!dataset || !!recipe.failure" @click="fit">
        Fit again on this data
      </button>
    </template>
  </ModalDialog>
</template>
