import { type Workspace } from "@saddlery/contracts";
export interface Approval {
    id: string;
    content: unknown;
}
export interface TrustStore {
    path: string;
    isApproved(approval: Approval): Promise<boolean>;
    approve(approvals: Approval[]): Promise<void>;
    revoke(ids?: string[]): Promise<string[]>;
}
export declare function openTrustStore(workspace: Workspace): TrustStore;
