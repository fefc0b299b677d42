import {
  FlowLogDestination,
  FlowLogTrafficType,
  GatewayVpcEndpointAwsService,
  type ISubnet,
  Port,
  SecurityGroup,
  Vpc,
} from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import type { Config } from '../../functions/platform/config-schema.js';
import { logGroup } from '../job-function.js';

export const HTTP_PORT = 8123;

/** One private subnet for the server and the functions. A volume lies in one zone, so a second would add only cost. */
export class Network extends Construct {
  readonly subnet: ISubnet;
  readonly server: SecurityGroup;
  /** Whatever is in this group can reach the server, and nothing else can. */
  readonly clients: SecurityGroup;

  constructor(scope: Construct, id: string, config: Config) {
    super(scope, id);
    const vpc = new Vpc(this, 'Vpc', {
      maxAzs: 1,
      natGateways: 1,
      // Otherwise each byte of the archive would be paid for as traffic through the NAT gateway.
      gatewayEndpoints: { S3: { service: GatewayVpcEndpointAwsService.S3 } },
      restrictDefaultSecurityGroup: false,
    });
    vpc.addFlowLog('Refused', {
      trafficType: FlowLogTrafficType.REJECT,
      destination: FlowLogDestination.toCloudWatchLogs(logGroup(this, config)),
    });
    this.subnet = vpc.privateSubnets[0] as ISubnet;
    this.server = new SecurityGroup(this, 'Server', { vpc, description: 'ClickHouse' });
    this.clients = new SecurityGroup(this, 'Clients', { vpc, description: 'The clients of ClickHouse' });
    this.server.addIngressRule(this.clients, Port.tcp(HTTP_PORT));
  }
}
