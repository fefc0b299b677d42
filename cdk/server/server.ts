import { Fn, RemovalPolicy, SecretValue, Size, Stack } from 'aws-cdk-lib/core';
import { CfnAutoScalingGroup } from 'aws-cdk-lib/aws-autoscaling';
import {
  CfnLaunchTemplate,
  CfnNetworkInterface,
  EbsDeviceVolumeType,
  InstanceArchitecture,
  InstanceType,
  Volume,
} from 'aws-cdk-lib/aws-ec2';
import { InstanceProfile, ManagedPolicy, PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { Construct } from 'constructs';
import { type Config, SECRET_PREFIX } from '../../functions/platform/config-schema.js';
import { UsageError } from '../../functions/platform/errors.js';
import { acknowledge, acknowledgeWildcards } from '../nag.js';
import { HTTP_PORT, Network } from './network.js';
import { userData } from './user-data.js';

/** The database that `server/users.xml` grants access to. */
const DATABASE = 'ooni';
const BOOT_TIMEOUT = 'PT30M';
const SESSION_MANAGER = 'AmazonSSMManagedInstanceCore';

interface User {
  readonly password: Secret;
  /** The server's URL, in the form of the setting `clickhouse.url`. */
  readonly url: string;
}

function refuseOtherServer({ clickhouse, api, aws }: Config): void {
  const others = {
    'clickhouse.url': clickhouse.url,
    'clickhouse.database': clickhouse.database,
    'clickhouse.cluster': clickhouse.cluster,
    'api.clickhouse_url': api.clickhouse_url,
    'aws.subnet_ids': aws.subnet_ids[0],
    'aws.security_group_ids': aws.security_group_ids[0],
  };
  const set = Object.entries(others).flatMap(([name, value]) => (value === undefined ? [] : name));
  if (set.length > 0) throw new UsageError(`aws.own_server makes the server and its network. Unset ${set.join(', ')}`);
}

/**
 * A private ClickHouse server. Its volume and address outlive the instance, which an Auto Scaling group of one replaces when
 * it fails or its settings change. The group terminates the old instance first, so that the new one can attach the volume.
 */
export class Server extends Construct {
  /** The given configuration, with this server and its network filled in. */
  readonly config: Config;
  readonly network: Network;
  readonly volume: Volume;

  constructor(scope: Construct, id: string, config: Config) {
    super(scope, id);
    refuseOtherServer(config);
    const { aws } = config;
    this.network = new Network(this, 'Network', config);
    const { subnet, server, clients } = this.network;
    this.volume = new Volume(this, 'Data', {
      availabilityZone: subnet.availabilityZone,
      size: Size.gibibytes(aws.server_disk_gb),
      volumeType: EbsDeviceVolumeType.GP3,
      throughput: 250,
      encrypted: true,
      snapshotId: aws.server_snapshot_id,
      // The volume is deleted only when the first deployment is rolled back, while it is still empty.
      removalPolicy: RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
    });
    const address = new CfnNetworkInterface(this, 'Address', {
      subnetId: subnet.subnetId,
      groupSet: [server.securityGroupId],
    });
    const writer = this.user('Writer', 'oonipipe', address);
    const reader = this.user('Reader', 'oonipipe_api', address);
    this.launch(aws, address, { writer, reader });
    this.config = {
      ...config,
      clickhouse: { ...config.clickhouse, url: writer.url },
      api: { ...config.api, clickhouse_url: reader.url },
      aws: { ...aws, subnet_ids: [subnet.subnetId], security_group_ids: [clients.securityGroupId] },
    };
  }

  /** The template holds only a reference to the password, which CloudFormation resolves into the second secret. */
  private user(id: string, name: string, address: CfnNetworkInterface): User {
    const password = new Secret(this, `${id}Password`, { generateSecretString: { excludePunctuation: true } });
    const login = `${name}:${password.secretValue.unsafeUnwrap()}`;
    const url = new Secret(this, `${id}Url`, {
      secretStringValue: SecretValue.unsafePlainText(
        `http://${login}@${address.attrPrimaryPrivateIpAddress}:${HTTP_PORT}/${DATABASE}`,
      ),
    });
    for (const secret of [password, url])
      acknowledge(secret, { SMG4: "It is of use only inside the clients' security group, and no person handles it." });
    return { password, url: SECRET_PREFIX + url.secretArn };
  }

  private instanceRole(passwords: readonly Secret[]): Role {
    const role = new Role(this, 'Role', {
      assumedBy: new ServicePrincipal('ec2.amazonaws.com'),
      managedPolicies: [ManagedPolicy.fromAwsManagedPolicyName(SESSION_MANAGER)],
    });
    const arn = (resource: string, resourceName: string): string =>
      Stack.of(this).formatArn({ service: 'ec2', resource, resourceName });
    const attachable = [arn('volume', this.volume.volumeId), arn('instance', '*')];
    role.addToPolicy(new PolicyStatement({ actions: ['ec2:AttachVolume'], resources: attachable }));
    role.addToPolicy(
      new PolicyStatement({ actions: ['cloudformation:SignalResource'], resources: [Stack.of(this).stackId] }),
    );
    for (const password of passwords) password.grantRead(role);
    acknowledgeWildcards(
      role,
      [arn('instance', '*')],
      'It can attach only its own volume, and its id is not known in advance.',
    );
    acknowledge(role, {
      [`IAM4[Policy::arn:<AWS::Partition>:iam::aws:policy/${SESSION_MANAGER}]`]:
        'Session Manager is the only way for an administrator to get in.',
    });
    return role;
  }

  private launch(aws: Config['aws'], address: CfnNetworkInterface, users: Record<'writer' | 'reader', User>): void {
    const stack = Stack.of(this);
    const role = this.instanceRole([users.writer.password, users.reader.password]);
    const isArm = new InstanceType(aws.server_instance_type).architecture === InstanceArchitecture.ARM_64;
    const group = new CfnAutoScalingGroup(this, 'Group', {
      minSize: '1',
      maxSize: '1',
      // The network interface gives the subnet.
      availabilityZones: [this.network.subnet.availabilityZone],
    });
    const variables = {
      AWS_DEFAULT_REGION: stack.region,
      VOLUME_ID: this.volume.volumeId,
      // It is here so that a larger volume makes a new instance, which grows the file system.
      VOLUME_GB: String(aws.server_disk_gb),
      CLICKHOUSE_VERSION: aws.server_version.split('.').length < 4 ? `${aws.server_version}.*` : aws.server_version,
      WRITER_SECRET: users.writer.password.secretArn,
      READER_SECRET: users.reader.password.secretArn,
    };
    const template = new CfnLaunchTemplate(this, 'Template', {
      launchTemplateData: {
        // EC2 looks this up at each launch, so a newer image alone does not restart the server.
        imageId: `resolve:ssm:/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-${isArm ? 'arm64' : 'x86_64'}`,
        instanceType: aws.server_instance_type,
        iamInstanceProfile: { arn: new InstanceProfile(this, 'Profile', { role }).instanceProfileArn },
        networkInterfaces: [{ deviceIndex: 0, networkInterfaceId: address.ref, deleteOnTermination: false }],
        blockDeviceMappings: [{ deviceName: '/dev/xvda', ebs: { volumeSize: 20, volumeType: 'gp3', encrypted: true } }],
        metadataOptions: { httpTokens: 'required' },
        userData: Fn.base64(userData(variables, { stack: stack.stackName, resource: stack.getLogicalId(group) })),
      },
    });
    group.launchTemplate = { launchTemplateId: template.ref, version: template.attrLatestVersionNumber };
    group.cfnOptions.creationPolicy = { resourceSignal: { count: 1, timeout: BOOT_TIMEOUT } };
    group.cfnOptions.updatePolicy = {
      autoScalingRollingUpdate: { minInstancesInService: 0, waitOnResourceSignals: true, pauseTime: BOOT_TIMEOUT },
    };
    group.node.addDependency(role, this.network);
    acknowledge(group, { AS3: 'The group never scales, and the health checks alarm when the server is away.' });
  }
}
