<script setup lang="ts">
// Says what else would change if a dataset's stored file were read again, and asks whether to go on.
import { describeTableDifferences } from '#presentation/table-differences'
import ModalDialog from '../ui/ModalDialog.vue'
import { rereadQuestion } from './confirm-reread'
</script>

<template>
  <ModalDialog
    v-if="rereadQuestion"
    title="Other data would change too"
    dismiss="Cancel"
    @close="rereadQuestion?.answer(false)"
  >
    <p>
      To make this change, Margin reads the dataset’s file again. An earlier version imported it, and this
      version reads it differently:
    </p>
    <p
      v-for="sentence in describeTableDifferences(rereadQuestion.differences)"
      :key="sentence"
      class="breaks"
    >
      {{ sentence }}
    </p>
    <p class="muted">Saved models keep the data that they were fitted on.</p>
    <template #actions>
      <button class="button primary" @click="rereadQuestion?.answer(true)">Make all these changes</button>
    </template>
  </ModalDialog>
</template>
