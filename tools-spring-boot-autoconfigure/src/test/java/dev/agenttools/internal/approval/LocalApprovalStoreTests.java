package dev.agenttools.internal.approval;

class LocalApprovalStoreTests extends ApprovalStoreContract {

    private final ApprovalStore store = new LocalApprovalStore();

    @Override
    protected ApprovalStore store() {
        return store;
    }
}
